//! Downloads from a server on the loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use super::*;

const TEMPLATES: &str = "Godot_v0.1-stable_export_templates.tpz";

/// A release whose server has the files in its `published` folder.
struct Mock {
    release: Release,
    published: PathBuf,
}

impl Mock {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let folder = env::temp_dir().join(format!("wits-download-{}-{}", std::process::id(), address.port()));
        let published = folder.join("published");
        let served = published.clone();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let file = fs::read(served.join(&request[0].split(' ').nth(1).unwrap()[1..]));
                let (status, body) = file.map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
                write!(stream, "HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
                stream.write_all(&body).unwrap();
            }
        });
        let mock =
            Self { release: Release { number: "0.1".into(), url: format!("http://{address}"), folder }, published };
        let names = mock.release.names().unwrap();
        let sums = [
            mock.publish(TEMPLATES, &[&format!("templates/{}", names.template), "templates/android_release.apk"]),
            mock.publish(&names.archive, &[&names.editor]),
        ];
        files::write(&mock.published.join(SUMS), sums.concat()).unwrap();
        mock
    }

    /// Each entry holds its own name. Returns the archive's line of the sums.
    fn publish(&self, file: &str, entries: &[&str]) -> String {
        let path = self.published.join(file);
        archive::pack(&path, entries.iter().map(|name| Ok((name.to_string(), name.as_bytes().to_vec())))).unwrap();
        format!("{}  {file}\n", sha512(fs::File::open(path).unwrap()).unwrap())
    }

    fn refusal(&self) -> String {
        let error = format!("{:#}", self.release.editor().unwrap_err());
        assert!(!self.release.folder.join("editor").exists() && !self.release.folder.join("download").exists());
        error
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        files::remove_folder(&self.release.folder).unwrap();
    }
}

#[test]
fn the_editor_is_downloaded_once() {
    let mock = Mock::new();
    let editor = mock.release.editor().unwrap();
    assert_eq!(files::read(&editor).unwrap(), mock.release.names().unwrap().editor);
    files::remove_folder(&mock.published).unwrap();
    assert_eq!(mock.release.editor().unwrap(), editor);
}

#[test]
fn only_this_systems_template_is_unpacked() {
    let mock = Mock::new();
    let template = mock.release.template().unwrap();
    assert_eq!(files::walk(&mock.release.folder.join("template")).unwrap(), [template]);
}

#[test]
fn a_file_with_a_wrong_checksum_is_not_installed() {
    let mock = Mock::new();
    let names = mock.release.names().unwrap();
    mock.publish(&names.archive, &[&names.editor, "something else"]);
    assert!(mock.refusal().contains("does not match its published SHA-512"));
}

#[test]
fn a_file_with_no_checksum_is_not_installed() {
    let mock = Mock::new();
    files::write(&mock.published.join(SUMS), "<html>Sign in</html>").unwrap();
    assert!(mock.refusal().contains("does not list"));
}

#[test]
fn a_failed_download_names_its_address_and_can_be_tried_again() {
    let mock = Mock::new();
    let names = mock.release.names().unwrap();
    fs::remove_file(mock.published.join(&names.archive)).unwrap();
    assert!(mock.refusal().contains(&format!("cannot download {}/{}", mock.release.url, names.archive)));
    mock.publish(&names.archive, &[&names.editor]);
    assert!(mock.release.editor().unwrap().exists());
}

#[test]
fn checksums_are_sha_512() {
    assert!(sha512(&b"abc"[..]).unwrap().starts_with("ddaf35a193617abacc417349ae204131"));
}
