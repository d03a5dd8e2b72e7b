//! What must hold after every write of a console, and at the end. It is judged from the API server's side alone.

use rollcall_model::{
    api::keys::{LAST_RELOAD, ROLLOUT_STATE},
    object::guard::{Phase, State},
};
use serde_json::Value;

use super::{
    api_server::ApiServer,
    workloads::{CONFIGS, MAX_DOWN, Release, agent, image, is_ready},
};
use crate::cache::parse;

fn require(holds: bool, otherwise: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

/// `before` is the object as it was, or null.
pub fn check_write(server: &mut ApiServer, resource: &str, before: &Value) -> Result<(), String> {
    match resource {
        "pods" if is_ready(before) => {
            let available = pods_on_ready_nodes(server).filter(|pod| is_ready(pod)).count();
            let nodes = server.all("nodes").filter(|node| is_ready(node)).count();
            require(nodes - available <= MAX_DOWN, "more nodes are down than the limit allows")?;
            let is_current = image(before) == image(&agent(server)["spec"]["template"]);
            require(!is_current, "a pod with the right image was deleted")
        }
        "daemonsets" => {
            let Some(State { phase, wave, .. }) = state(server) else { return Ok(()) };
            let failing_wave = match server.release {
                Release::Good => return require(phase != Phase::Restoring, "a good image was rolled back"),
                Release::Crashes { wave, .. } => wave,
                Release::BreaksCanaryNode { .. } => 0,
            };
            require(wave <= failing_wave && phase != Phase::Finishing, "a wave followed one that failed")
        }
        "deployments" => {
            let annotation = &server.get(resource, "reader").unwrap()["metadata"]["annotations"][LAST_RELOAD];
            let reload: Value = serde_json::from_str(annotation.as_str().unwrap()).unwrap();
            require(reload["configs"] != Value::Array(Vec::new()), "a reload was for nothing")?;
            for config in reload["configs"].as_array().unwrap() {
                let reloaded =
                    ["name", "version"].map(|field| config[field].as_str().unwrap().to_owned()).into();
                require(!server.reloads.contains(&reloaded), format!("{reloaded:?} was reloaded twice"))?;
                server.reloads.push(reloaded);
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

pub fn check_end(server: &ApiServer) -> Result<(), String> {
    let (phase, wanted) =
        if server.release == Release::Good { (Phase::Done, "new") } else { (Phase::RolledBack, "old") };
    require(
        state(server).is_some_and(|state| state.phase == phase),
        format!("the rollout is not {phase:?}"),
    )?;
    let mut pods = pods_on_ready_nodes(server);
    require(
        pods.all(|pod| is_ready(pod) && image(pod) == wanted),
        "a pod is not ready, or has the wrong image",
    )?;
    for (resource, name) in CONFIGS {
        let mut config = server.get(resource, name).unwrap().clone();
        let was_changed = server.log.iter().any(|line| line.ends_with(&format!("{name} changes")));
        config["apiVersion"] = "v1".into();
        config["kind"] = if resource == "secrets" { "Secret" } else { "ConfigMap" }.into();
        let hash = parse::config(&config).unwrap().hash;
        let last = server.reloads.iter().rfind(|(reloaded, _)| reloaded == name);
        let is_right = last.map_or(!was_changed, |(_, version)| was_changed && hash.starts_with(version));
        require(is_right, format!("the last reload for {name} is not for its last change"))?;
    }
    Ok(())
}

fn state(server: &ApiServer) -> Option<State> {
    Some(State::read(agent(server)["metadata"]["annotations"][ROLLOUT_STATE].as_str()?).unwrap())
}

fn pods_on_ready_nodes(server: &ApiServer) -> impl Iterator<Item = &Value> {
    server
        .all("pods")
        .filter(|pod| is_ready(server.get("nodes", pod["spec"]["nodeName"].as_str().unwrap()).unwrap()))
}
