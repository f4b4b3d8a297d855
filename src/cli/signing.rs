//! The key that git is set to sign with.

use super::environment;
use crate::gate::SigningSetup;
use crate::git::Repository;
use crate::signature::SigningKey;

/// A key, and the program that git is set to use it through.
pub struct Signing {
    pub key: SigningKey,
    pub program: Option<String>,
}

impl Signing {
    pub fn with_key(repository: &Repository, key: SigningKey) -> Self {
        let program = match key {
            SigningKey::OpenPgp(_) => {
                repository.setting("gpg.openpgp.program").or_else(|| repository.setting("gpg.program"))
            }
            _ => repository.setting("gpg.ssh.program"),
        };
        Self { key, program }
    }

    pub fn configured(repository: &Repository) -> Result<Self, String> {
        let written = repository.setting("user.signingKey");
        let key = match (repository.setting("gpg.format").as_deref().unwrap_or("openpgp"), written) {
            ("ssh", Some(key)) if key.starts_with("key::") || key.starts_with("ssh-") => {
                SigningKey::SshLiteral(key.trim_start_matches("key::").to_owned())
            }
            ("ssh", Some(key)) => {
                SigningKey::Ssh(repository.path_setting("user.signingKey").unwrap_or_else(|| key.into()))
            }
            ("ssh", None) => return Err("`user.signingKey` is not set".into()),
            ("openpgp", key) => SigningKey::OpenPgp(
                key.or_else(|| repository.setting("user.email")).ok_or("`user.signingKey` is not set")?,
            ),
            (format, _) => {
                return Err(format!("`gpg.format` is {format}, and only ssh and openpgp can be verified"));
            }
        };
        Ok(Self::with_key(repository, key))
    }

    pub fn fingerprint(&self) -> Result<String, String> {
        self.key.fingerprint(self.program.as_deref()).map_err(|error| error.to_string())
    }
}

pub fn setup(repository: &Repository) -> SigningSetup {
    if let Some(variable) = environment::agent_variable() {
        return SigningSetup::Agent(variable.to_owned());
    }
    if !repository.is_on("commit.gpgSign") {
        return SigningSetup::Off;
    }
    Signing::configured(repository)
        .and_then(|signing| signing.fingerprint())
        .map_or_else(SigningSetup::Unusable, SigningSetup::Key)
}
