//! An editor's end of the protocol. The benchmarks use it too.

use lsp_server::{Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    pub server: Child,
    messages: Receiver<Message>,
    folder: PathBuf,
    /// By name, with their versions.
    texts: HashMap<String, (i64, String)>,
    /// The server's notifications and requests, oldest first.
    pub heard: Vec<(String, Value)>,
    answers: HashMap<RequestId, Response>,
    asked: i32,
    pub takes_edits: bool,
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

/// The position after all of this text.
pub fn end_of(text: &str) -> Value {
    let lines: Vec<_> = text.split('\n').collect();
    json!({"line": lines.len() - 1, "character": lines[lines.len() - 1].encode_utf16().count()})
}

pub fn offset(text: &str, position: &Value) -> usize {
    let start: usize = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize).map(str::len).sum();
    let units: Vec<_> = text[start..].encode_utf16().take(position["character"].as_u64().unwrap() as usize).collect();
    start + String::from_utf16(&units).unwrap().len()
}

pub fn edited(text: &str, edits: &Value) -> String {
    let mut edits: Vec<_> = edits.as_array().unwrap().iter().collect();
    edits.sort_by_key(|edit| offset(text, &edit["range"]["start"]));
    let mut new = text.to_owned();
    for edit in edits.into_iter().rev() {
        let bytes = offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
        new.replace_range(bytes, edit["newText"].as_str().unwrap());
    }
    new
}

impl Client {
    pub fn start(binary: &mut Command, folder: &Path) -> Self {
        let mut server = binary.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                _ = sender.send(message);
            }
        });
        let mut client = Self {
            server,
            messages,
            folder: folder.to_owned(),
            texts: HashMap::new(),
            heard: Vec::new(),
            answers: HashMap::new(),
            asked: 0,
            takes_edits: true,
        };
        let workspace = json!({"applyEdit": true, "inlayHint": {"refreshSupport": true}});
        let capabilities = json!({"workspace": workspace, "window": {"showDocument": {"support": true}}});
        client.ask("initialize", json!({"capabilities": capabilities}));
        client.tell("initialized", json!({}));
        client
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn send(&mut self, message: impl Into<Message>) {
        let mut bytes = Vec::new();
        message.into().write(&mut bytes).unwrap();
        self.write(&bytes);
    }

    pub fn tell(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.into(), parameters));
    }

    /// Takes one message, if it comes in time.
    pub fn listen(&mut self, time: Duration) -> bool {
        match self.messages.recv_timeout(time) {
            Ok(Message::Response(response)) => _ = self.answers.insert(response.id.clone(), response),
            Ok(Message::Notification(Notification { method, params })) => self.heard.push((method, params)),
            Ok(Message::Request(Request { id, method, params })) => {
                let change = &params["edit"]["documentChanges"][0];
                if change.is_object() && self.takes_edits {
                    let name = self.name_of(&change["textDocument"]["uri"]);
                    assert_eq!(change["textDocument"]["version"], self.texts[&name].0);
                    self.set(&name, &edited(self.text(&name), &change["edits"]));
                }
                self.send(Response::new_ok(id, json!({"applied": self.takes_edits, "success": true})));
                self.heard.push((method, params));
            }
            Err(_) => return false,
        }
        true
    }

    #[track_caller]
    pub fn until<T>(&mut self, what: &str, mut find: impl FnMut(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = find(self) {
                return found;
            }
            assert!(start.elapsed() < PATIENCE, "never: {what}\n{:#?}", self.heard);
            self.listen(Duration::from_millis(20));
        }
    }

    /// The error is the server's message.
    #[track_caller]
    pub fn try_ask(&mut self, method: &str, parameters: Value) -> Result<Value, String> {
        self.asked += 1;
        let id = RequestId::from(self.asked);
        self.send(Request::new(id.clone(), method.into(), parameters));
        self.until(method, |client| client.answers.remove(&id)).response_result.map_err(|error| error.message)
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, parameters: Value) -> Value {
        self.try_ask(method, parameters).unwrap()
    }

    pub fn uri(&self, name: &str) -> String {
        url::Url::from_file_path(self.folder.join(name)).unwrap().into()
    }

    pub fn name_of(&self, uri: &Value) -> String {
        let path = url::Url::parse(uri.as_str().unwrap()).unwrap().to_file_path().unwrap();
        path.strip_prefix(&self.folder).unwrap().to_str().unwrap().replace('\\', "/")
    }

    pub fn text(&self, name: &str) -> &str {
        &self.texts[name].1
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), (1, text.into()));
        let document = json!({"uri": self.uri(name), "languageId": "glsl", "version": 1, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn close(&mut self, name: &str) {
        self.texts.remove(name);
        self.tell("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    fn change(&mut self, name: &str, text: String, change: Value) {
        let version = self.texts[name].0 + 1;
        self.texts.insert(name.into(), (version, text));
        let document = json!({"uri": self.uri(name), "version": version});
        self.tell("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}));
    }

    /// Sends the whole text.
    pub fn set(&mut self, name: &str, text: &str) {
        self.change(name, text.into(), json!({"text": text}));
    }

    /// Sends only the part that changes.
    pub fn splice(&mut self, name: &str, bytes: std::ops::Range<usize>, new: &str) {
        let mut text = self.text(name).to_owned();
        let range = json!({"start": end_of(&text[..bytes.start]), "end": end_of(&text[..bytes.end])});
        text.replace_range(bytes, new);
        self.change(name, text, json!({"range": range, "text": new}));
    }

    #[track_caller]
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let at = self.text(name).find(old).unwrap();
        self.splice(name, at..at + old.len(), new);
    }

    /// The parameters for the position at the `|` of some code.
    #[track_caller]
    pub fn at(&self, name: &str, marked: &str) -> Value {
        let text = self.text(name);
        let at = text.find(&marked.replace('|', "")).unwrap() + marked.find('|').unwrap();
        json!({"textDocument": {"uri": self.uri(name)}, "position": end_of(&text[..at])})
    }

    #[track_caller]
    pub fn range(&self, name: &str, code: &str) -> Value {
        let [start, end] = [format!("|{code}"), format!("{code}|")].map(|it| self.at(name, &it)["position"].clone());
        json!({"start": start, "end": end})
    }

    #[track_caller]
    pub fn completions(&mut self, name: &str, marked: &str) -> Vec<String> {
        let list = self.ask("textDocument/completion", self.at(name, marked));
        list["items"].as_array().into_iter().flatten().map(|item| item["label"].as_str().unwrap().into()).collect()
    }

    /// Waits for a list that is of the file's present version, and is `wanted`.
    #[track_caller]
    pub fn until_problems(&mut self, name: &str, wanted: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let (uri, version) = (self.uri(name), json!(self.texts.get(name).map(|(version, _)| version)));
        self.until(&format!("the problems of {name}"), |client| {
            let is_list = |(method, it): &&(String, Value)| method.ends_with("Diagnostics") && it["uri"] == uri;
            let (_, last) = client.heard.iter().rfind(is_list).filter(|(_, it)| it["version"] == version)?;
            last["diagnostics"].as_array().filter(|list| wanted(list)).cloned()
        })
    }

    /// The messages of the first list for the file's present version.
    #[track_caller]
    pub fn problems(&mut self, name: &str) -> Vec<String> {
        self.until_problems(name, |_| true).iter().map(|it| it["message"].as_str().unwrap().into()).collect()
    }

    #[track_caller]
    pub fn command(&mut self, command: &str) {
        self.ask("workspace/executeCommand", json!({"command": command}));
    }

    /// Selects some code.
    #[track_caller]
    pub fn select(&mut self, name: &str, code: &str) {
        self.tell(
            "fescue/caret",
            json!({"textDocument": {"uri": self.uri(name)}, "selection": self.range(name, code)}),
        );
    }
}
