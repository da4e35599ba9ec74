//! The guards of the server that `tilekiln edit` starts.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tilekiln_testkit::{ISO, Studio, block, png, snapshot};

struct Server {
    child: Child,
    host: String,
    token: String,
}

impl Server {
    fn start(studio: &Studio) -> Self {
        let mut command = crate::command(studio, "edit --no-open");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let ["http:", "", host, token, ""] = address.split('/').collect::<Vec<_>>()[..] else {
            panic!("{address}")
        };
        Self { child, host: host.into(), token: token.into() }
    }

    /// Sends a request as it is given, and returns the answer's status and body.
    fn send(&self, line: &str, headers: &str, body: &[u8]) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        write!(stream, "{line} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n").unwrap();
        stream.write_all(body).unwrap();
        let mut reader = BufReader::new(stream);
        let head = Vec::from_iter(
            reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()),
        );
        let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")).unwrap();
        let body = std::io::read_to_string(reader.take(length.parse().unwrap())).unwrap();
        (head[0].split(' ').nth(1).unwrap().parse().unwrap(), body)
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.send(&format!("GET /{}/{path}", self.token), &format!("Host: {}\r\n", self.host), b"")
    }

    fn post(&self, headers: &str, body: &[u8]) -> (u16, String) {
        self.send(
            &format!("POST /{}/request", self.token),
            &format!("Host: {}\r\n{headers}", self.host),
            body,
        )
    }

    fn ask(&self, request: &Value) -> (u16, String) {
        let body = request.to_string();
        self.post(&format!("Content-Length: {}\r\n", body.len()), body.as_bytes())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn studio() -> Studio {
    let studio = Studio::new(ISO);
    studio.draw("wall", &block(16)).write("secret.png", png(&block(8)));
    studio
}

#[test]
fn only_a_request_with_the_token_and_our_own_host_and_origin_is_let_in() {
    let studio = studio();
    let (server, other) = (Server::start(&studio), Server::start(&studio));
    let Server { host, token, .. } = &server;
    assert!(host.starts_with("127.0.0.1:") && token.len() == 32 && *token != other.token);

    let (own, port) = (format!("Host: {host}\r\n"), &host["127.0.0.1:".len()..]);
    let page = format!("/{token}/");
    let cases = [
        (&*page, format!("{own}Origin: http://{host}\r\n"), 200),
        ("/", own.clone(), 403),
        ("/state", own.clone(), 403),
        (&format!("/{}/", other.token), own.clone(), 403),
        (&format!("/{}/", &token[..31]), own.clone(), 403),
        (&page, String::new(), 403),
        (&page, format!("Host: game.example:{port}\r\n"), 403),
        (&page, format!("{own}Host: game.example\r\n"), 403),
        (&page, format!("{own}Origin: http://game.example\r\n"), 403),
        (&page, format!("{own}Origin: http://{}\r\n", other.host), 403),
        (&page, format!("{own}Origin: null\r\n"), 403),
    ];
    for (path, headers, expected) in cases {
        let (status, body) = server.send(&format!("GET {path}"), &headers, b"");
        assert_eq!(status, expected, "{path} {headers}");
        assert!(!body.contains(token));
    }
    let accept = r#"{"accept":{"sprites":[]}}"#;
    let headers = format!("Origin: http://game.example\r\nContent-Length: {}\r\n", accept.len());
    assert_eq!(server.post(&headers, accept.as_bytes()).0, 403);
    assert!(!studio.path("config/tilekiln.lock").exists());
}

#[test]
fn no_path_leads_out_of_the_art() {
    let studio = studio();
    let before = snapshot(&studio.path(""));
    let server = Server::start(&studio);
    assert_eq!(server.ask(&json!({"picture": "wall.png"})).0, 200);
    for path in [
        "../secret.png",
        "..%2Fsecret.png",
        "../config/tilekiln.toml",
        "assets/wall.png",
        "a.png?../secret.png",
    ] {
        assert_eq!(server.get(path).0, 404, "{path}");
    }
    let absolute = studio.path("secret.png").display().to_string();
    for path in ["../secret.png", "..\\secret.png", &absolute] {
        assert_eq!(server.ask(&json!({"picture": path})).0, 422, "{path}");
        assert_eq!(server.ask(&json!({"fix": path})).0, 422, "{path}");
    }
    assert!(snapshot(&studio.path("")) == before);
}

#[test]
fn a_body_over_the_limit_is_refused_and_the_server_goes_on() {
    let studio = studio();
    let server = Server::start(&studio);
    let (status, reason) = server.post("Content-Length: 1000000000000\r\n", b"");
    assert_eq!((status, &*reason), (413, "A request may have 4 MiB at most."));
    let chunks = format!("{:x}\r\n{}\r\n0\r\n\r\n", (4 << 20) + 1, " ".repeat((4 << 20) + 1));
    assert_eq!(server.post("Transfer-Encoding: chunked\r\n", chunks.as_bytes()).0, 413);
    assert_eq!(server.post("Content-Length: 1\r\n", b"{").0, 400);
    assert_eq!(server.ask(&json!("files")), (200, r#"["wall.png"]"#.into()));
}

#[test]
fn a_port_that_is_taken_is_an_error_with_the_remedy() {
    let studio = studio();
    let server = Server::start(&studio);
    let ran = crate::run(
        &studio,
        &format!("edit --no-open --port {}", &server.host["127.0.0.1:".len()..]),
    );
    assert!(ran.code == 2 && ran.stderr.contains("leave out `--port`"), "{}", ran.stderr);
}
