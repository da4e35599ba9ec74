//! Answers the HTTP requests of the editor's page. No path in a URL is ever looked up on the disk.

use std::io::{Cursor, Read};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value;
use tilekiln::ErrorKind;
use tilekiln::tools::{Contents, Editor};
use tiny_http::{Header, Method, Request};

use super::gate::Gate;

/// The largest body of a request. It has room for the names of some 100,000 selected sprites.
const MAX_BODY_BYTES: usize = 4 << 20;
/// How long a request for news is held before it is answered with the state as it is.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

type Response = tiny_http::Response<Cursor<Vec<u8>>>;

pub struct Server {
    gate: Gate,
    editor: Mutex<Editor>,
    contents: Contents,
    /// The editor's latest state, which can be read while it is busy.
    state: Mutex<Value>,
    news: Condvar,
}

impl Server {
    pub fn new(gate: Gate, editor: Editor) -> Self {
        let (contents, state) = (editor.contents(), Mutex::new(editor.state()));
        Self { gate, contents, state, editor: Mutex::new(editor), news: Condvar::new() }
    }

    /// Lets `work` use the editor, and then tells the open pages if it has run the pipeline.
    pub fn with_editor<T>(&self, work: impl FnOnce(&mut Editor) -> T) -> T {
        let mut editor = lock(&self.editor);
        let before = editor.time();
        let result = work(&mut editor);
        if editor.time() != before {
            *lock(&self.state) = editor.state();
            self.news.notify_all();
        }
        result
    }

    pub fn respond(&self, mut request: Request) {
        let mut response = match self.gate.admit(&request).map(String::from) {
            Ok(url) => self.route(&url, &mut request),
            Err(reason) => text(403, reason),
        };
        for (name, value) in [
            ("Referrer-Policy", "same-origin"),
            ("X-Content-Type-Options", "nosniff"),
            ("X-Frame-Options", "DENY"),
            ("Cross-Origin-Resource-Policy", "same-origin"),
        ] {
            response.add_header(header(name, value));
        }
        // A page that has gone needs no answer.
        _ = request.respond(response.with_chunked_threshold(usize::MAX));
    }

    fn route(&self, url: &str, request: &mut Request) -> Response {
        if request.body_length().is_some_and(|length| length > MAX_BODY_BYTES) {
            return too_large();
        }
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        match (request.method(), path) {
            (Method::Get, "") => reply(200, "text/html; charset=utf-8", Editor::page()),
            (Method::Get, "state") => self.state_after(query.parse().ok()),
            (Method::Post, "request") => self.answer(request),
            (Method::Get, _) => {
                self.content(path, query).unwrap_or_else(|| text(404, "There is no such file."))
            }
            _ => text(405, "The editor takes no such request."),
        }
    }

    /// Waits until the latest run is not the one at the time `known`, and returns the state.
    fn state_after(&self, known: Option<u64>) -> Response {
        let waited = self.news.wait_timeout_while(lock(&self.state), LONGEST_WAIT, |state| {
            state["at"].as_u64() == known
        });
        json(&waited.unwrap_or_else(PoisonError::into_inner).0)
    }

    fn answer(&self, request: &mut Request) -> Response {
        let mut body = Vec::new();
        if request.as_reader().take(MAX_BODY_BYTES as u64 + 1).read_to_end(&mut body).is_err() {
            return text(400, "The request was cut off.");
        }
        if body.len() > MAX_BODY_BYTES {
            return too_large();
        }
        let request = match serde_json::from_slice(&body) {
            Ok(request) => request,
            Err(cause) => return text(400, &format!("The request can't be read: {cause}")),
        };
        match self.with_editor(|editor| editor.answer(request)) {
            Ok(answer) => json(&answer),
            Err(error) => {
                text(if error.kind() == ErrorKind::Changed { 409 } else { 422 }, &error.to_string())
            }
        }
    }

    /// Returns an atlas page or a data file. Its hash is the URL's query, or else its name.
    fn content(&self, path: &str, query: &str) -> Option<Response> {
        let (stem, extension) = path.rsplit('/').next()?.rsplit_once('.')?;
        let kind = match extension {
            "png" => "image/png",
            "js" => "text/javascript; charset=utf-8",
            _ => return None,
        };
        let bytes = self.contents.get(if query.is_empty() { stem } else { query })?;
        Some(reply(200, kind, bytes))
    }
}

/// Locks a mutex. A request that has panicked leaves the files whole, so the others go on.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn too_large() -> Response {
    text(413, &format!("A request may have {} MiB at most.", MAX_BODY_BYTES >> 20))
}

fn text(status: u16, text: &str) -> Response {
    reply(status, "text/plain; charset=utf-8", text)
}

fn json(value: &Value) -> Response {
    reply(200, "application/json", value.to_string())
}

fn reply(status: u16, kind: &str, body: impl Into<Vec<u8>>) -> Response {
    let response = Response::from_data(body).with_status_code(status);
    response
        .with_header(header("Content-Type", kind))
        .with_header(header("Cache-Control", "no-store"))
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("our headers are plain text")
}
