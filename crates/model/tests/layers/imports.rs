//! Finds which modules each module of a crate refers to, following re-exports to where an item is defined.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The names from the crate's root down to a module or an item.
pub type ModulePath = Vec<String>;

#[derive(Default)]
pub struct Crate {
    pub modules: BTreeMap<ModulePath, Module>,
}

#[derive(Default)]
pub struct Module {
    pub source: String,
    /// Every path in the source, as it is written.
    paths: Vec<ModulePath>,
    /// What each name that a `use` brings in stands for.
    imported: BTreeMap<String, ModulePath>,
}

impl Crate {
    /// `compat.rs` is left out, since it names every layer and no layer may use it.
    pub fn read(source_folder: &Path) -> Self {
        let mut found = Self::default();
        let mut folders = vec![source_folder.to_owned()];
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                let name = path.strip_prefix(source_folder).unwrap().to_str().unwrap();
                if path.is_dir() {
                    folders.push(path);
                } else if name.ends_with(".rs") && !["main.rs", "compat.rs"].contains(&name) {
                    found.add(name, &fs::read_to_string(&path).unwrap());
                }
            }
        }
        found
    }

    pub fn add(&mut self, file: &str, source: &str) {
        let names = file.trim_end_matches(".rs").split('/').filter(|name| !["lib", "mod"].contains(name));
        let mut module = Module { source: source.into(), ..Module::default() };
        module.scan(source.parse().unwrap());
        self.modules.insert(names.map(String::from).collect(), module);
    }

    pub fn is_folder(&self, path: &[String]) -> bool {
        self.modules.keys().any(|other| other.len() > path.len() && other.starts_with(path))
    }

    /// Each pair is a module and another that it refers to.
    pub fn imports(&self) -> BTreeSet<(ModulePath, ModulePath)> {
        let mut imports = BTreeSet::new();
        for (from, module) in &self.modules {
            imports.extend(module.paths.iter().map(|path| (from.clone(), self.resolve(from, path))));
        }
        imports.retain(|(from, to)| from != to);
        imports
    }

    /// The module that defines what `path` names in `scope`. For another crate's item that is `scope` itself.
    fn resolve(&self, scope: &[String], path: &[String]) -> ModulePath {
        let Some((first, rest)) = path.split_first() else { return scope.to_vec() };
        let child = [scope, &path[..1]].concat();
        match first.as_str() {
            "crate" => self.resolve(&[], rest),
            "self" => self.resolve(scope, rest),
            "super" => self.resolve(&scope[..scope.len() - 1], rest),
            _ if self.modules.contains_key(&child) => self.resolve(&child, rest),
            _ => match self.modules[scope].imported.get(first) {
                Some(target) if target[0] != *first => self.resolve(scope, &[target, rest].concat()),
                _ => scope.to_vec(),
            },
        }
    }
}

impl Module {
    fn scan(&mut self, stream: TokenStream) {
        let tokens = Vec::from_iter(stream);
        let mut rest = tokens.as_slice();
        while let Some((first, after)) = rest.split_first() {
            rest = match (first, after) {
                // A module of unit tests has another `super`, and is not part of the product.
                (TokenTree::Ident(word), [_, TokenTree::Group(_), after @ ..]) if word == "mod" => after,
                (TokenTree::Ident(word), [TokenTree::Ident(_), ..]) if word == "use" => {
                    self.path(after, Vec::new(), true)
                }
                (TokenTree::Ident(_), _) if after_colons(after).is_some() => {
                    self.path(rest, Vec::new(), false)
                }
                (TokenTree::Group(group), _) => {
                    self.scan(group.stream());
                    after
                }
                _ => after,
            };
        }
    }

    /// Reads one path, or one tree of them, and returns the tokens that follow.
    fn path<'a>(&mut self, tokens: &'a [TokenTree], mut path: ModulePath, is_use: bool) -> &'a [TokenTree] {
        let rest = match tokens {
            [TokenTree::Ident(name), rest @ ..] => {
                if name != "self" || path.is_empty() {
                    path.push(name.to_string());
                }
                if let Some(next) = after_colons(rest) {
                    return self.path(next, path, is_use);
                }
                rest
            }
            [TokenTree::Group(group), rest @ ..] if group.delimiter() == Delimiter::Brace => {
                let inner = Vec::from_iter(group.stream());
                for branch in
                    inner.split(|token| token.to_string() == ",").filter(|branch| !branch.is_empty())
                {
                    self.path(branch, path.clone(), is_use);
                }
                return rest;
            }
            rest => rest,
        };
        if is_use {
            let name = match rest {
                [TokenTree::Ident(word), alias, ..] if word == "as" => alias.to_string(),
                _ => path.last().unwrap().clone(),
            };
            self.imported.insert(name, path.clone());
        }
        if !path.iter().any(|name| name == "compat") {
            self.paths.push(path);
        }
        rest
    }
}

fn after_colons(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    match tokens {
        [TokenTree::Punct(one), TokenTree::Punct(two), rest @ ..]
            if one.as_char() == ':' && two.as_char() == ':' =>
        {
            Some(rest)
        }
        _ => None,
    }
}
