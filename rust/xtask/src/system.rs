//! The systems that Wits is built for, and how each is built for and run from another.

use std::env::consts::OS;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use crate::{browser, files, godot, process};

/// The oldest Android that Godot 4.5 runs on.
const ANDROID_API: u32 = 24;
/// Godot's web templates have no WebAssembly exceptions, so a panic cannot unwind there. Rust 1.95's standard library does
/// not compile with `-Zemscripten-wasm-eh=false`.
const WEB_FLAGS: [&str; 4] =
    ["-Clink-arg=-sSIDE_MODULE=2", "-Cpanic=abort", "-Zdefault-visibility=hidden", "-Zlink-native-libraries=no"];

/// Link-time optimization makes a library smaller. This machine's own go without, since they share their compiled
/// dependencies with the quick builds for tests.
const WHOLE_PROGRAM: [&str; 2] = ["--config=profile.release.lto=true", "--config=profile.release.codegen-units=1"];

#[derive(Clone, Copy, PartialEq)]
pub struct System {
    /// Godot's feature tag.
    pub os: &'static str,
    /// Godot's feature tag for the architecture. On the web, that for having threads or not.
    pub variant: &'static str,
    /// Rust's name for it, when it is not this machine.
    triple: &'static str,
}

pub const ALL: [System; 10] = [
    System { os: "linux", variant: "x86_64", triple: "x86_64-unknown-linux-gnu" },
    System { os: "linux", variant: "arm64", triple: "aarch64-unknown-linux-gnu" },
    System { os: "windows", variant: "x86_64", triple: "x86_64-pc-windows-gnu" },
    System { os: "macos", variant: "arm64", triple: "aarch64-apple-darwin" },
    System { os: "macos", variant: "x86_64", triple: "x86_64-apple-darwin" },
    System { os: "android", variant: "arm64", triple: "aarch64-linux-android" },
    System { os: "android", variant: "x86_64", triple: "x86_64-linux-android" },
    System { os: "ios", variant: "arm64", triple: "aarch64-apple-ios" },
    System { os: "web", variant: "threads", triple: "wasm32-unknown-emscripten" },
    System { os: "web", variant: "nothreads", triple: "wasm32-unknown-emscripten" },
];

impl System {
    pub fn host() -> Self {
        let unlisted = Self { os: OS, variant: godot::architecture(), triple: "" };
        ALL.into_iter().find(|system| (system.os, system.variant) == (OS, unlisted.variant)).unwrap_or(unlisted)
    }

    pub fn named(name: &str) -> Result<Self> {
        let found = ALL.into_iter().find(|system| system.to_string() == name);
        found.with_context(|| {
            format!("`{name}` is not a system. There are: {}", ALL.map(|it| it.to_string()).join(", "))
        })
    }

    pub fn is_host(self) -> bool {
        self == Self::host()
    }

    /// Whether Wits has a library for the editor there.
    pub fn is_desktop(self) -> bool {
        !matches!(self.os, "android" | "ios" | "web")
    }

    pub fn library_extension(self) -> &'static str {
        match self.os {
            "windows" => "dll",
            "macos" | "ios" => "dylib",
            "web" => "wasm",
            _ => "so",
        }
    }

    /// Where cargo leaves the library.
    pub fn cargo_output(self) -> Result<PathBuf> {
        let folder = files::target()?.join(if self.is_host() { "" } else { self.triple }).join("release");
        let stem = if matches!(self.os, "windows" | "web") { "wits" } else { "libwits" };
        Ok(folder.join(stem).with_extension(self.library_extension()))
    }

    /// Has `cargo build` build for this system.
    pub fn aim(self, cargo: &mut Command) -> Result<()> {
        if self.is_host() {
            return Ok(());
        }
        let triple = self.triple;
        cargo.args(["--target", triple]).args(WHOLE_PROGRAM);
        cargo.arg(format!("--config=target.{triple}.rustflags={:?}", self.compiler_flags()));
        let own_linker = format!("CARGO_TARGET_{}_LINKER", triple.to_uppercase().replace('-', "_"));
        if files::named_by(&own_linker).is_none()
            && let Some(linker) = self.linker()?
        {
            cargo.arg(format!("--config=target.{triple}.linker={linker:?}"));
        }
        if self.os == "web" {
            // Wits starts no thread in a browser: Godot's pool of them is fixed, and the page's own may not wait.
            cargo.args(["--no-default-features", "--features", &format!("web-{}", self.variant)]);
        }
        // The standard library that Rust ships for the web has exceptions and no threads.
        if self.os == "web" || !rustc_path(&["target-libdir", "--target", triple])?.exists() {
            let command = if self.os == "web" { "component add rust-src" } else { &format!("target add {triple}") };
            let has_source = rustc_path(&["sysroot"])?.join("lib/rustlib/src/rust/library").exists();
            ensure!(has_source, "Rust has no standard library for {self}. Run `rustup {command}`");
            let panics = if self.os == "web" { "abort" } else { "unwind" };
            cargo.env("RUSTC_BOOTSTRAP", "1").arg(format!("-Zbuild-std=std,panic_{panics}"));
        }
        Ok(())
    }

    fn compiler_flags(self) -> Vec<&'static str> {
        match (self.os, self.variant) {
            ("web", "threads") => [&WEB_FLAGS[..], &["-Clink-arg=-pthread", "-Ctarget-feature=+atomics"]].concat(),
            ("web", _) => WEB_FLAGS.to_vec(),
            // Newer phones have pages of 16 KiB.
            ("android", _) => vec!["-Clink-arg=-Wl,-z,max-page-size=16384"],
            // Godot's exporter renames the library when it makes a framework of it.
            ("ios", _) => vec!["-Clink-arg=-Wl,-headerpad_max_install_names"],
            _ => Vec::new(),
        }
    }

    /// `None` where Rust's own choice is right. A missing one is found here, and not after minutes of compiling.
    fn linker(self) -> Result<Option<PathBuf>> {
        let find = |program: &str, package: &str| {
            let found = process::on_path(program).next();
            found.map(Some).with_context(|| format!("{self} needs {program} on the PATH. Install {package}"))
        };
        match self.os {
            "linux" => find(&format!("{}-gcc", self.triple.replace("-unknown", "")), "that cross compiler"),
            "windows" => find("x86_64-w64-mingw32-gcc", "MinGW-w64"),
            "web" => find("emcc", "Emscripten"),
            "android" => {
                let kit = files::named_by("ANDROID_NDK_HOME").context("Android needs its NDK. Set ANDROID_NDK_HOME")?;
                let host = if OS == "macos" { "darwin" } else { OS };
                let folder = kit.join(format!("toolchains/llvm/prebuilt/{host}-x86_64/bin"));
                Ok(Some(folder.join(format!("{}{ANDROID_API}-clang", self.triple))))
            }
            _ => {
                ensure!(OS == "macos", "{self} needs Apple's tools. Build it on a Mac");
                Ok(None)
            }
        }
    }

    /// Runs one of this system's programs on this machine.
    pub fn command(self, program: &Path) -> Result<Command> {
        if self.is_host() {
            return Ok(Command::new(program));
        }
        let mut command = match (OS, self.os, self.variant) {
            ("linux" | "macos", "web", _) => return browser::command(program),
            ("linux", "windows", _) => wine()?,
            ("linux", "linux", "arm64") => Command::new("qemu-aarch64"),
            _ => bail!("xtask cannot run {self} on this machine"),
        };
        // A template also looks for `res://` files in its working folder.
        command.arg(program).current_dir(program.parent().unwrap_or(program));
        Ok(command)
    }
}

impl fmt::Display for System {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}-{}", self.os, self.variant)
    }
}

/// Wine's services outlive the program that starts them, and would hold its output open. So another starts them first.
fn wine() -> Result<Command> {
    let [mut starter, mut wine] = [(); 2].map(|()| Command::new("wine"));
    starter.args(["cmd", "/c", "exit"]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    starter.status().context("cannot start wine. Is it installed?")?;
    wine.env("WINEDEBUG", "-all");
    Ok(wine)
}

fn rustc_path(question: &[&str]) -> Result<PathBuf> {
    Ok(process::output(process::rustc().arg("--print").args(question))?.trim().into())
}
