//! The sandbox's throwaway keys and certificates.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

use crate::error::Result;

/// Every field but the token is in PEM.
pub struct Pki {
    pub authority: String,
    /// All of the sandbox's servers share this certificate, which is for 127.0.0.1.
    pub certificate: String,
    pub key: String,
    pub signing_key: String,
    pub signing_public_key: String,
    pub admin_token: String,
}

impl Pki {
    pub fn generate() -> Result<Self> {
        let mut authority = CertificateParams::default();
        authority.distinguished_name.push(DnType::CommonName, "rollcall-sandbox");
        authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate()?)?;
        let (key, signing_key) = (KeyPair::generate()?, KeyPair::generate()?);
        let certificate = CertificateParams::new(["127.0.0.1".into()])?.signed_by(&key, &authority)?;
        Ok(Self {
            authority: authority.pem(),
            certificate: certificate.pem(),
            key: key.serialize_pem(),
            signing_key: signing_key.serialize_pem(),
            signing_public_key: signing_key.public_key_pem(),
            admin_token: format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?),
        })
    }
}
