//! A page in headless Chromium, with driver.js in it.

use pickglass_testkit::browser::Browser;
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Reader {
    pub browser: Browser,
    folder: TempDir,
}

impl Reader {
    pub fn of(page: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("report.html"), page).unwrap();
        let browser = Browser::start();
        let mut reader = Self { browser, folder };
        reader.open("");
        reader
    }

    /// Loads the page afresh, as a link from elsewhere does.
    pub fn open(&mut self, address: &str) {
        assert_eq!(self.browser.errors(), [""; 0]);
        (self.browser).open(&self.folder.path().join("report.html"), address);
        self.browser.evaluate(include_str!("driver.js"));
        self.ask("settled()");
    }

    /// Changes the address of the open page.
    pub fn go(&mut self, address: &str) {
        self.ask(&format!("location.hash = {}; settled()", json!(address)));
    }

    pub fn press(&mut self, keys: &[&str]) {
        for key in keys {
            self.browser.press(key);
            self.ask("settled()");
        }
    }

    #[track_caller]
    pub fn ask(&mut self, script: &str) -> Value {
        self.browser.evaluate(script)
    }

    pub fn text(&mut self, script: &str) -> String {
        serde_json::from_value(self.ask(script)).unwrap()
    }

    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.ask(&format!("textsOf({})", json!(selector)))).unwrap()
    }

    pub fn follow(&mut self, selector: &str) {
        self.ask(&format!("follow({})", json!(selector)));
    }

    pub fn one_address_of_each_view(&mut self) -> Vec<String> {
        serde_json::from_value(self.ask("crawl()")).unwrap()
    }

    /// The page must have thrown nothing, and asked for nothing but itself.
    pub fn finish(self) {
        assert_eq!(self.browser.errors(), [""; 0]);
        let requests = self.browser.requests();
        assert!(
            matches!(requests[..], [own] if own.ends_with("/report.html")),
            "{requests:?}"
        );
    }
}

/// Opens the page with one scenario of driver.js, and returns what the scenario saw.
pub fn drive(page: &str, scenario: &str) -> Value {
    let mut reader = Reader::of(page);
    let mut seen = reader.ask(&format!("drive({scenario})"));
    seen["errors"] = json!(reader.browser.errors());
    reader.finish();
    seen
}
