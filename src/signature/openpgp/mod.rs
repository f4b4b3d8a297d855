//! OpenPGP signatures. None is accepted yet.

use super::{Problem, Rejection, Signer};

#[derive(Debug)]
pub struct Certificate;

impl Certificate {
    pub fn usable_signer(&self) -> Option<&Signer> {
        None
    }
}

pub fn read_keyring(_: &[u8]) -> (Vec<Certificate>, Vec<Problem>) {
    (Vec::new(), vec![Problem { line: None, message: "OpenPGP keys are not supported".into() }])
}

#[derive(Debug)]
pub struct Signature;

impl Signature {
    pub fn parse(_: &[u8]) -> Result<Self, Rejection> {
        Ok(Self)
    }

    pub fn verify<'a>(&self, _: &'a [Certificate], _: &[u8]) -> Result<&'a Signer, Rejection> {
        Err(Rejection::Unsupported { what: "OpenPGP".into() })
    }
}
