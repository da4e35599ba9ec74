//! The questions that `init` leaves in the settings, as comments that start with `Unsure:`. They are
//! read from the file, so they last until they are answered, whoever ran `init`.

use std::ops::Range;

use serde::Serialize;
use tilekiln_core::error::{Error, Result};
use tilekiln_model::config::Target;
use tilekiln_model::config::writing::{comment, literal};

use super::change::take_in;
use super::document::{Document, Step, Value};
use super::reach::{Art, Selector, section_path, sections};
use crate::tools::init::UNSURE;

/// The most sprites that are shown with a question.
const MAX_PICTURES: usize = 24;

#[derive(Serialize)]
pub struct Question {
    text: String,
    subject: Subject,
    /// The sprites that it is about, or the first of them.
    sprites: Vec<String>,
    /// The comment's lines, without the last line ending.
    #[serde(skip)]
    span: Range<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Subject {
    /// The section with this index, which follows the comment and is in effect.
    Guess(usize),
    /// Settings that are part of the comment, and so have no effect yet.
    Suggestion(String),
    Remark,
}

/// Returns the open questions, with their sprites.
pub fn list(document: &Document, art: &Art) -> Vec<Question> {
    let mut questions = find(document);
    for question in &mut questions {
        let selectors = question.selectors(document);
        let members = selectors.iter().flat_map(|selector| art.reach(selector, false));
        let names = members.filter_map(|member| art.members[member].name);
        question.sprites = names.take(MAX_PICTURES).map(String::from).collect();
    }
    questions
}

/// Yes keeps a guess or takes a suggestion in, and no drops either. The question is then gone.
pub fn answer(document: &mut Document, art: &Art, index: usize, yes: bool) -> Result<()> {
    let question = find(document).into_iter().nth(index);
    let Question { text, subject, span, .. } =
        question.ok_or_else(|| Error::usage("there is no such question"))?;
    match (subject, yes) {
        (Subject::Guess(_), true) => {
            // The first sentence gives the reason, and the rest the doubt.
            let reason = text.split_inclusive(". ").next().unwrap_or_default();
            document.splice(span, comment(reason.trim_end()).trim_end())
        }
        (Subject::Guess(section), false) => {
            document.delete(span)?;
            document.remove(&section_path(section))
        }
        (Subject::Suggestion(settings), true) => {
            document.delete(span)?;
            // A key of `[grid]` is named in the text, since a second `[grid]` would be an error.
            let grid_key = text
                .split_once("` under `[grid]`")
                .and_then(|(before, _)| before.rsplit('`').next());
            if let Some(key) = grid_key {
                take_in(document, art, &format!("[grid]\n{key}"))?;
            }
            take_in(document, art, &settings)
        }
        (Subject::Suggestion(_), false) | (Subject::Remark, _) => document.delete(span),
    }
}

pub fn find(document: &Document) -> Vec<Question> {
    let mut questions = Vec::<Question>::new();
    let (mut start, mut is_open) = (0, false);
    for whole_line in document.text().split_inclusive('\n') {
        let line = whole_line.trim_end();
        let content = line.strip_prefix("# ");
        let end = start + line.len();
        if let Some(text) = content.and_then(|content| content.strip_prefix(UNSURE)) {
            let mut letters = text.trim_start().chars();
            let text = String::from_iter(
                letters.next().into_iter().flat_map(char::to_uppercase).chain(letters),
            );
            questions.push(Question {
                text,
                subject: Subject::Remark,
                sprites: Vec::new(),
                span: start..end,
            });
            is_open = true;
        } else if is_open && let Some(question) = questions.last_mut() {
            match (content, document.header_at(start)) {
                (Some(content), _) => question.add_line(content, end),
                (None, Some(&[_, Step::Index(section)]))
                    if line == "[[assets]]" && matches!(question.subject, Subject::Remark) =>
                {
                    question.subject = Subject::Guess(section);
                }
                (None, _) => {}
            }
            is_open = content.is_some();
        }
        start += whole_line.len();
    }
    questions
}

impl Question {
    /// Adds a further line of the comment, which ends at the byte `end`.
    fn add_line(&mut self, content: &str, end: usize) {
        self.span.end = end;
        match &mut self.subject {
            Subject::Suggestion(settings) => *settings += &format!("{content}\n"),
            _ if content.starts_with('[') => {
                self.subject = Subject::Suggestion(format!("{content}\n"));
            }
            _ => self.text += &format!(" {content}"),
        }
    }

    /// Returns the selectors of the art that the question is about.
    fn selectors(&self, document: &Document) -> Vec<Selector> {
        match &self.subject {
            Subject::Guess(section) => Vec::from_iter(
                sections(document).into_iter().nth(*section).map(|(selector, _)| selector),
            ),
            Subject::Suggestion(settings) => {
                let Ok(settings) = Document::parse(settings.clone()) else { return Vec::new() };
                let terrains = settings.get(&["terrains".into()]).and_then(Value::as_table);
                let Some(terrains) = terrains else {
                    return sections(&settings).into_iter().map(|(selector, _)| selector).collect();
                };
                let tables = terrains
                    .values()
                    .flat_map(|terrain| ["pieces", "slopes"].map(|key| terrain.at(&[key.into()])));
                let globs = tables
                    .flatten()
                    .filter_map(Value::as_table)
                    .flat_map(|table| table.keys().cloned());
                vec![Selector { target: Target::Names, globs: globs.collect() }]
            }
            Subject::Remark => {
                // A remark names files, or the stems of names, between backticks.
                let quoted = self.text.split('`').skip(1).step_by(2);
                vec![Selector {
                    target: Target::Paths,
                    globs: quoted.map(|stem| literal(stem) + "*").collect(),
                }]
            }
        }
    }
}
