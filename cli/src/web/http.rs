//! As much of HTTP/1.1 as one page on loopback needs.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;

const MAX_HEAD_BYTES: u64 = 64 << 10;
const MAX_BODY_BYTES: u64 = 1 << 20;

const HEADERS: &str = "cache-control: no-store\r\n\
    content-security-policy: frame-ancestors 'none'\r\n\
    cross-origin-opener-policy: same-origin\r\n\
    cross-origin-resource-policy: same-origin\r\n\
    x-content-type-options: nosniff\r\n";

pub struct Request {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
    /// Nothing if its length is not stated, or is too great.
    pub body: Option<Vec<u8>>,
}

pub struct Response {
    pub status: u16,
    pub media_type: &'static str,
    pub body: String,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Nothing once the client has closed the connection, or sent something else.
    fn read(stream: &mut impl BufRead) -> Option<Request> {
        let mut head = Vec::new();
        let mut limited = stream.take(MAX_HEAD_BYTES);
        while limited.read_until(b'\n', &mut head).ok()? > "\r\n".len() {}
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut parsed = httparse::Request::new(&mut headers);
        parsed.parse(&head).ok().filter(httparse::Status::is_complete)?;
        let pair =
            |header: &httparse::Header| (header.name.into(), String::from_utf8_lossy(header.value).into());
        let headers = parsed.headers.iter().map(pair).collect();
        let mut request =
            Request { method: parsed.method?.into(), path: parsed.path?.into(), headers, body: None };
        let length = request.header("content-length").unwrap_or("0").parse().unwrap_or(u64::MAX);
        if length <= MAX_BODY_BYTES && request.header("transfer-encoding").is_none() {
            stream.read_exact(request.body.insert(vec![0; length as usize])).ok()?;
        }
        Some(request)
    }
}

/// Answers a connection's requests in order, until it ends.
pub fn serve(mut stream: &TcpStream, answer: impl Fn(&Request) -> Response) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    while let Some(request) = Request::read(&mut reader) {
        let Response { status, media_type, body } = answer(&request);
        let is_last = request.body.is_none() || request.header("connection") == Some("close");
        let (length, connection) = (body.len(), if is_last { "close" } else { "keep-alive" });
        let head = format!(
            "HTTP/1.1 {status} \r\n{HEADERS}connection: {connection}\r\n\
             content-type: {media_type}; charset=utf-8\r\ncontent-length: {length}\r\n\r\n"
        );
        stream.write_all((head + &body).as_bytes())?;
        if is_last {
            break;
        }
    }
    Ok(())
}
