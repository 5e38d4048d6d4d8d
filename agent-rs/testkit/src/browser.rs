//! Headless Chromium, driven by the DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{cache, run, versions};

const PATIENCE: Duration = Duration::from_secs(300);

/// One tab, in a browser that ends when this is dropped.
pub struct Browser {
    process: Child,
    input: Option<ChildStdin>,
    messages: Receiver<Value>,
    session: Value,
    calls: u32,
    events: Vec<Value>,
    profile: TempDir,
}

impl Browser {
    /// The window is 1280 by 800, and the system's theme is light.
    pub fn start() -> Self {
        let program = (["chromium", "chromium-browser", "google-chrome"].iter())
            .find_map(|name| which::which(name).ok())
            .expect("the full tests need Chromium on the PATH");
        let profile = tempfile::tempdir().expect("there is a temporary folder");
        let mut command = Command::new("sh");
        // Chromium reads descriptor 3 and writes descriptor 4.
        command
            .args(["-c", r#"exec "$@" 3<&0 4>&1 >&2"#, "sh"])
            .arg(program);
        command.args([
            "--headless",
            "--disable-gpu",
            "--no-first-run",
            "--remote-debugging-pipe",
        ]);
        command.args([
            "--disable-background-networking",
            "--disable-component-update",
        ]);
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        // Chromium refuses to start its sandbox as root.
        if run(Command::new("id").arg("-u")).stdout == "0\n" {
            command.arg("--no-sandbox");
        }
        let log =
            std::fs::File::create(profile.path().join("log")).expect("the folder is writable");
        let command = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log);
        let mut process = command.spawn().expect("sh starts");
        let output = BufReader::new(process.stdout.take().expect("it is piped"));
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            let texts = output.split(0).map_while(Result::ok);
            (texts.map_while(|text| serde_json::from_slice(&text).ok()))
                .try_for_each(|it| sender.send(it))
        });
        let mut browser = Self {
            input: process.stdin.take(),
            process,
            messages,
            session: Value::Null,
            calls: 0,
            events: Vec::new(),
            profile,
        };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let target = json!({ "targetId": target["targetId"], "flatten": true });
        browser.session = browser.call("Target.attachToTarget", target)["sessionId"].take();
        for domain in ["Page", "Runtime", "Network", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call(
            "Emulation.setFocusEmulationEnabled",
            json!({ "enabled": true }),
        );
        browser.resize(1280, 800);
        browser.prefer("light");
        browser
    }

    /// Calls a method of the protocol, and gives its result.
    #[track_caller]
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": parameters });
        if !self.session.is_null() {
            call["sessionId"] = self.session.clone();
        }
        let input = self.input.as_mut().expect("it is open until the drop");
        // If the browser has gone, the wait below says why.
        let _ = input.write_all(format!("{call}\0").as_bytes());
        let id = self.calls;
        let mut answer = self.wait_for(|it| it["id"] == id);
        assert!(answer["error"].is_null(), "{method}: {}", answer["error"]);
        answer["result"].take()
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.events.iter().position(&is_wanted) {
            return self.events.remove(index);
        }
        loop {
            match self.messages.recv_timeout(PATIENCE) {
                Ok(message) if is_wanted(&message) => return message,
                Ok(event) => self.events.push(event),
                Err(error) => {
                    let log = std::fs::read_to_string(self.profile.path().join("log"));
                    panic!(
                        "Chromium did not answer: {error}\n{}",
                        log.unwrap_or_default()
                    )
                }
            }
        }
    }

    /// Loads a file afresh, and forgets what the page before it did. `fragment` is empty or starts with `#`.
    pub fn open(&mut self, file: &Path, fragment: &str) {
        for address in [
            "about:blank".to_owned(),
            format!("file://{}{fragment}", file.display()),
        ] {
            self.evaluate("0");
            self.events.clear();
            self.call("Page.navigate", json!({ "url": address }));
            self.wait_for(|it| it["method"] == "Page.loadEventFired");
        }
    }

    /// Runs a script in the page, and gives its last value or what that promises.
    #[track_caller]
    pub fn evaluate(&mut self, script: &str) -> Value {
        let parameters =
            json!({ "expression": script, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.call("Runtime.evaluate", parameters);
        let thrown = &answer["exceptionDetails"];
        assert!(
            thrown.is_null(),
            "{script:.200}: {}",
            thrown["exception"]["description"]
        );
        answer["result"]["value"].take()
    }

    /// Presses a key as a user does: a character, `Tab`, `Enter`, `Escape` or `ArrowDown`.
    pub fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            "ArrowDown" => (40, ""),
            character => (0, character),
        };
        for (kind, text) in [("keyDown", text), ("keyUp", "")] {
            let event =
                json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    /// Makes the system's theme `light` or `dark`.
    pub fn prefer(&mut self, theme: &str) {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": theme }] });
        self.call("Emulation.setEmulatedMedia", features);
    }

    /// The address of everything that the page has asked for, itself included.
    pub fn requests(&self) -> Vec<&str> {
        let requests = self.events_of("Network.requestWillBeSent");
        requests
            .filter_map(|it| it["request"]["url"].as_str())
            .collect()
    }

    /// What the page has thrown, and what the browser has refused it.
    pub fn errors(&self) -> Vec<&str> {
        let thrown = (self.events_of("Runtime.exceptionThrown"))
            .map(|it| &it["exceptionDetails"]["exception"]["description"]);
        let logged = self.events_of("Log.entryAdded").map(|it| &it["entry"]);
        let refused = logged
            .filter(|it| it["level"] == "error")
            .map(|it| &it["text"]);
        (thrown
            .chain(refused)
            .map(|it| it.as_str().unwrap_or("no description")))
        .collect()
    }

    fn events_of(&self, method: &'static str) -> impl Iterator<Item = &Value> {
        let events = self.events.iter().filter(move |it| it["method"] == method);
        events.map(|it| &it["params"])
    }

    /// What axe-core finds wrong with the page as it is now: each rule, with the first place that breaks it.
    pub fn accessibility_faults(&mut self) -> Value {
        if self.evaluate("typeof axe") == "undefined" {
            let package = format!("axe-core@{}", versions::AXE_CORE);
            let folder = cache::entry(&package, |folder| {
                let mut npm = Command::new("npm");
                run(npm
                    .args(["install", "--ignore-scripts", "--prefix"])
                    .arg(folder)
                    .arg(&package));
            });
            let script = std::fs::read_to_string(folder.join("node_modules/axe-core/axe.min.js"));
            self.evaluate(&format!("{}\n;0", script.expect("the package has it")));
        }
        self.evaluate(
            "axe.run({ resultTypes: ['violations'] }).then((found) => found.violations.map(
               ({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`))",
        )
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends by itself, with all its processes, when its pipe is closed.
        self.input = None;
        let _ = self.process.wait();
    }
}
