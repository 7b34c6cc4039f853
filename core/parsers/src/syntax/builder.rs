//! Makes an outline of a parser's nodes and tokens. Commas, semicolons and parentheses are left out, since
//! whatever they mean shows in the nodes.

use crate::outline::{Atom, List, Outline};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Plain,
    /// Its own punctuation means something that no node shows.
    Punctuated,
    /// It has items in its last pair of brackets.
    List,
    /// It is nothing but items.
    BareList,
}

pub enum Token {
    /// It means what it spells.
    Code,
    /// It can be spelled in several ways. An empty one means nothing.
    Value(String),
    /// A mark that could be left out.
    Optional,
    Comment,
}

struct Frame {
    path: u32,
    shape: Shape,
    start: usize,
    atoms_before: usize,
    open_brackets: u32,
    list: Option<List>,
    /// The index in `tokens` at which the present item begins.
    item: usize,
}

pub struct Builder<'a> {
    text: &'a str,
    outline: Outline,
    frames: Vec<Frame>,
    /// All but the comments.
    tokens: Vec<Range<usize>>,
    /// Nodes and items that have begun since the last atom.
    begun: u32,
}

fn hash(value: impl Hash) -> u32 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as u32
}

impl<'a> Builder<'a> {
    pub fn new(text: &'a str) -> Self {
        Builder { text, outline: Outline::default(), frames: Vec::new(), tokens: Vec::new(), begun: 0 }
    }

    fn path(&self) -> u32 {
        self.frames.last().map_or(0, |frame| frame.path)
    }

    fn atom(&mut self, place: Range<usize>, value: &str) {
        let hash = hash((self.path(), value));
        self.outline.atoms.push(Atom(place.start, place.end, hash, std::mem::take(&mut self.begun)));
    }

    pub fn enter(&mut self, start: usize, kind: u32, shape: Shape) {
        let path = hash((self.path(), kind));
        let list =
            (shape == Shape::BareList).then(|| List { kind: path, start, end: start, items: Vec::new() });
        let (atoms_before, item) = (self.outline.atoms.len(), self.tokens.len());
        self.frames.push(Frame { path, shape, start, atoms_before, open_brackets: 0, list, item });
        self.begun += 1;
    }

    pub fn leave(&mut self, end: usize) {
        let Some(&Frame { shape, start, atoms_before, .. }) = self.frames.last() else { return };
        if atoms_before == self.outline.atoms.len() {
            // It may lie inside the last token, as the parts of a template do.
            let passed = self.outline.atoms.last().map_or(0, |atom| atom.1);
            self.atom(start.max(passed)..end.max(passed), "");
        }
        if shape == Shape::BareList {
            self.end_item(end);
        }
        self.outline.lists.extend(self.frames.pop().and_then(|frame| frame.list));
    }

    pub fn begin_item(&mut self) {
        self.begun = 1;
    }

    fn end_item(&mut self, at: usize) {
        let Some(Frame { list: Some(list), item, .. }) = self.frames.last_mut() else { return };
        let tokens = self.tokens.get(*item..).unwrap_or_default();
        list.items.extend(tokens.first().zip(tokens.last()).map(|(first, last)| (first.start, last.end)));
        (list.end, *item) = (at, self.tokens.len() + 1);
    }

    fn punctuate(&mut self, place: &Range<usize>, mark: &str) {
        let Some(frame) = self.frames.last_mut() else { return };
        match (frame.shape, mark) {
            (Shape::List, "(" | "[" | "{") => {
                frame.open_brackets += 1;
                if frame.open_brackets == 1 {
                    let (kind, start) = (frame.path, place.end);
                    frame.list = Some(List { kind, start, end: start, items: Vec::new() });
                    frame.item = self.tokens.len() + 1;
                }
            }
            (Shape::List, ")" | "]" | "}") => {
                frame.open_brackets = frame.open_brackets.saturating_sub(1);
                if frame.open_brackets == 0 {
                    self.end_item(place.start);
                    self.begun = 0;
                }
            }
            (Shape::List, ",") if frame.open_brackets != 1 => {}
            (Shape::List | Shape::BareList, ",") => {
                self.end_item(place.start);
                self.begin_item();
            }
            _ => {}
        }
    }

    pub fn token(&mut self, place: Range<usize>, token: Token) {
        let text = &self.text[place.clone()];
        let is_punctuated = self.frames.last().is_some_and(|frame| frame.shape == Shape::Punctuated);
        match token {
            Token::Comment => {
                // Formatters put a space after its mark, and indent its lines.
                let words = text.trim_start_matches(['#', '/']).split_whitespace();
                self.outline.atoms.push(Atom(place.start, place.end, hash(words.collect::<Vec<_>>()), 0));
                return;
            }
            Token::Optional => {}
            Token::Value(value) if value.is_empty() => return,
            Token::Value(value) => self.atom(place.clone(), &value),
            Token::Code => {
                self.punctuate(&place, text);
                if is_punctuated || !matches!(text, "," | ";" | "(" | ")") {
                    self.atom(place.clone(), text);
                }
            }
        }
        self.tokens.push(place);
    }

    pub fn finish(self) -> Outline {
        self.outline
    }
}

/// For a parser that gives its nodes and its tokens apart.
#[derive(Default)]
pub struct Spans {
    nodes: Vec<(Range<usize>, u32, Shape)>,
    values: HashMap<usize, String>,
}

impl Spans {
    pub fn node(&mut self, place: Range<usize>, kind: u32, shape: Shape) {
        self.nodes.push((place, kind, shape));
    }

    /// What the token there means.
    pub fn value(&mut self, place: Range<usize>, value: String) {
        self.values.insert(place.start, value);
    }

    pub fn outline(mut self, text: &str, mut tokens: Vec<(Range<usize>, Token)>) -> Outline {
        self.nodes.sort_by_key(|(place, ..)| (place.start, Reverse(place.end)));
        tokens.sort_by_key(|(place, _)| place.start);
        let mut builder = Builder::new(text);
        let mut nodes = self.nodes.into_iter().peekable();
        let mut ends: Vec<usize> = Vec::new();
        let mut advance = |builder: &mut Builder, to: usize| loop {
            let next = nodes.next_if(|(place, ..)| place.start <= to);
            while let Some(end) = ends.pop_if(|end| *end <= next.as_ref().map_or(to, |node| node.0.start)) {
                builder.leave(end);
            }
            let Some((place, kind, shape)) = next else { break };
            builder.enter(place.start, kind, shape);
            ends.push(place.end);
        };
        for (place, token) in tokens.into_iter().filter(|(place, _)| !place.is_empty()) {
            advance(&mut builder, place.start);
            let token = self.values.remove(&place.start).map_or(token, Token::Value);
            builder.token(place, token);
        }
        advance(&mut builder, usize::MAX);
        builder.finish()
    }
}
