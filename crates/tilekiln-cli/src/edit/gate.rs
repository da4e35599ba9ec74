//! Decides which requests are let in.
//!
//! Only this computer can connect, but so can its other users and any web page in its browser. They
//! lack the token. A page that points its own name at this address is told by its `Host`, and one that
//! sends a request from elsewhere by its `Origin`.

use std::hint::black_box;

use tiny_http::Request;

const TOKEN_BYTES: usize = 16;

pub struct Gate {
    /// The address and the port, as a browser sends them.
    host: String,
    /// The first part of every path. A cookie would also be sent to other servers on this computer.
    token: String,
}

impl Gate {
    pub fn new(port: u16) -> Result<Self, getrandom::Error> {
        let mut bytes = [0; TOKEN_BYTES];
        getrandom::fill(&mut bytes)?;
        let host = if port == 80 { "127.0.0.1".into() } else { format!("127.0.0.1:{port}") };
        Ok(Self { host, token: format!("{:032x}", u128::from_be_bytes(bytes)) })
    }

    pub fn address(&self) -> String {
        format!("http://{}/{}/", self.host, self.token)
    }

    /// Returns what follows the token in the request's URL, or why the request is refused.
    pub fn admit<'a>(&self, request: &'a Request) -> Result<&'a str, &'static str> {
        let values = |name: &'static str| {
            let headers = request.headers().iter().filter(move |header| header.field.equiv(name));
            Vec::from_iter(headers.map(|header| header.value.as_str()))
        };
        if values("Host") != [&self.host] {
            return Err("This request is for another host.");
        }
        if values("Origin").iter().any(|origin| origin.strip_prefix("http://") != Some(&self.host))
        {
            return Err("This request comes from another page.");
        }
        match request.url().strip_prefix('/').and_then(|path| path.split_once('/')) {
            Some((token, rest)) if self.is_token(token) => Ok(rest),
            _ => Err("Open the whole address that `tilekiln edit` printed."),
        }
    }

    /// Compares every byte, so that the time taken says nothing of the token.
    fn is_token(&self, text: &str) -> bool {
        let pairs = text.bytes().zip(self.token.bytes());
        text.len() == self.token.len()
            && pairs.fold(0, |differs, (a, b)| black_box(differs | (a ^ b))) == 0
    }
}
