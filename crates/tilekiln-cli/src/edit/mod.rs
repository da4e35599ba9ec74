//! `tilekiln edit`, which serves the editor on this computer and follows every save.

mod gate;
mod server;

use std::convert::Infallible;
use std::error::Error;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use tilekiln::Project;
use tilekiln::tools::{Changed, Editor};

use crate::arguments::Edit;
use crate::print::print_stderr;
use crate::saves::Saves;
use gate::Gate;
use server::Server;

/// Shorter than that of `watch`. If a file is read half saved, the page shows an error for a moment,
/// and nothing is published.
const DEBOUNCE: Duration = Duration::from_millis(10);

/// Runs until the process is stopped, or watching fails.
pub fn run(project: &Project, arguments: &Edit) -> Result<Infallible, Box<dyn Error>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, arguments.port)).map_err(|cause| {
        format!(
            "can't listen on port {}: {cause}\nhelp: leave out `--port` to get a free one",
            arguments.port
        )
    })?;
    let gate = Gate::new(listener.local_addr()?.port())
        .map_err(|cause| format!("can't make a token: {cause}"))?;
    let address = gate.address();
    let requests =
        tiny_http::Server::from_listener(listener, None).map_err(|cause| cause.to_string())?;

    let editor = Editor::new(project.clone())?;
    let (mut saves, mut places) = (Saves::new(arguments.poll)?, editor.places());
    saves.watch(&places)?;
    let server = Arc::new(Server::new(gate, editor));
    writeln!(io::stdout(), "{address}")?;
    print_stderr("The editor is at that address, for this computer alone (Ctrl-C stops).");
    if !arguments.no_open && open::that_detached(&address).is_err() {
        print_stderr("No browser could be started, so open the address in one.");
    }
    server.with_editor(|editor| editor.refresh(&Changed::Anything));

    let serving = Arc::clone(&server);
    thread::spawn(move || {
        for request in requests.incoming_requests() {
            // A page waits for news in a request of its own, so each request gets a thread.
            let server = Arc::clone(&serving);
            _ = thread::Builder::new().spawn(move || server.respond(request));
        }
    });

    loop {
        let mut changed = saves.wait(&places, DEBOUNCE)?;
        let now = server.with_editor(|editor| editor.places());
        // Setting the watches walks the art folder, so that is done only when a folder may be new.
        let has_only_files =
            matches!(&changed, Changed::Paths(paths) if paths.iter().all(|path| !path.is_dir()));
        if now != places || !has_only_files {
            places = now;
            saves.watch(&places)?;
            changed = Changed::Anything;
        }
        server.with_editor(|editor| editor.refresh(&changed));
    }
}
