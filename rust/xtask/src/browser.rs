//! `cargo xtask browse`: runs a web export in Chromium as if it were a program, with arguments, output and an exit code.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use tiny_http::{Header, Request, Response, Server};

use crate::{files, process};

/// The export's HTML shell. It asks for `/arguments`, and posts to `/print` and `/exit`.
pub const PAGE: &str = include_str!("browser.html");
/// A page gets shared memory, and so threads, only with these.
const ISOLATION: [&str; 2] = ["Cross-Origin-Opener-Policy: same-origin", "Cross-Origin-Embedder-Policy: require-corp"];
/// Chromium ends when its debugging pipe closes, so it does not outlive an xtask that is killed.
const LAUNCH: &str = r#"[ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"
exec "$0" --headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update \
    --remote-debugging-pipe "$@" 3<&0 4>/dev/null"#;

/// Takes the game's arguments.
pub fn command(page: &Path) -> Result<Command> {
    let mut xtask = Command::new(env::current_exe()?);
    xtask.arg("browse").arg(page);
    Ok(xtask)
}

/// Whether the game ended with success.
pub fn run(page: &Path, arguments: &[&str]) -> Result<bool> {
    let program = files::named_by("CHROMIUM").or_else(|| process::on_path("chromium").next());
    let program = program.context("the web needs chromium on the PATH, or named by CHROMIUM")?;
    let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
    let profile = files::target()?.join(format!("chromium-{}", std::process::id()));
    let mut shell = Command::new("sh");
    shell.args(["-c", LAUNCH]).arg(&program).arg(format!("--user-data-dir={}", profile.display()));
    shell.arg(format!("http://{}/", server.server_addr()));
    let mut browser = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let code = loop {
        ensure!(browser.try_wait()?.is_none(), "{} ended before the game did", program.display());
        if let Some(request) = server.recv_timeout(Duration::from_secs(1))?
            && let Some(code) = answer(request, page, arguments)?
        {
            break code;
        }
    };
    // This closes the pipe first.
    browser.wait()?;
    files::remove_folder(&profile)?;
    Ok(code == "0")
}

/// The game's exit code, once it has ended.
fn answer(mut request: Request, page: &Path, arguments: &[&str]) -> Result<Option<String>> {
    let text = std::io::read_to_string(request.as_reader())?;
    let url = request.url().to_owned();
    let file = Path::new(&url).file_name().map_or(page.to_owned(), |name| page.with_file_name(name));
    let mut response = match url.as_str() {
        "/exit" => return Ok(Some(text)),
        "/print" => {
            println!("{text}");
            Response::from_data([])
        }
        "/arguments" => Response::from_data(serde_json::to_vec(arguments)?),
        _ => fs::read(&file).map_or(Response::from_data([]).with_status_code(404), Response::from_data),
    };
    let kind = match file.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "Content-Type: text/html",
        Some("js") => "Content-Type: text/javascript",
        Some("wasm") => "Content-Type: application/wasm",
        _ => "Content-Type: application/octet-stream",
    };
    for header in ISOLATION.into_iter().chain([kind]) {
        response.add_header(header.parse::<Header>().map_err(|()| anyhow!("`{header}` is no header"))?);
    }
    request.respond(response)?;
    Ok(None)
}
