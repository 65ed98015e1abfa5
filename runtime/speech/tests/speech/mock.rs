//! An HTTP server on loopback that gives prepared responses.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Request {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
}

pub struct Server {
    pub address: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

/// Ends a response after which the server says no more, and keeps the connection open.
pub const STALL: &str = "<stall>";

impl Server {
    /// The last response repeats.
    pub fn new(responses: &[impl AsRef<str>]) -> Self {
        let responses: Vec<String> = responses.iter().map(|it| it.as_ref().into()).collect();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = Arc::clone(&requests);
        std::thread::spawn(move || {
            let mut stalled = Vec::new();
            for (index, mut stream) in listener.incoming().flatten().enumerate() {
                let Some(request) = read_request(&stream) else { continue };
                seen.lock().unwrap().push(request);
                let response = &responses[index.min(responses.len() - 1)];
                let _ = stream.write_all(response.trim_end_matches(STALL).as_bytes());
                if response.ends_with(STALL) {
                    stalled.push(stream);
                }
            }
        });
        Self { address, requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn read_request(stream: &TcpStream) -> Option<Request> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|row| row.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).ok()?;
    Some(Request { head, body: serde_json::from_slice(&body).unwrap_or_default() })
}

/// `status` may have further headers after it.
pub fn response(status: &str, body: impl std::fmt::Display) -> String {
    format!("HTTP/1.1 {status}\r\nConnection: close\r\n\r\n{body}")
}

/// The start of a stream, with an event for each piece.
pub fn deltas(pieces: &[&str]) -> String {
    let event =
        |it: &&str| format!("data: {}\n\n", json!({"choices": [{"delta": {"content": it}}]}));
    response(
        "200 OK\r\nContent-Type: text/event-stream",
        pieces.iter().map(event).collect::<String>(),
    )
}

pub fn stream(pieces: &[&str]) -> String {
    deltas(pieces) + "data: [DONE]\n\n"
}
