//! A small builder for XML documents.

use std::fmt::Display;
use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use tilekiln_core::wording::one_line;

pub struct Element {
    name: &'static str,
    attributes: Vec<(&'static str, String)>,
    children: Vec<Element>,
    text: Option<String>,
}

impl Element {
    pub fn new(name: &'static str) -> Self {
        Self { name, attributes: Vec::new(), children: Vec::new(), text: None }
    }

    /// Adds an attribute. Control characters, including line breaks and tabs, become backslash
    /// escapes, since XML has no way to write most of them.
    pub fn with(mut self, key: &'static str, value: impl Display) -> Self {
        self.attributes.push((key, one_line(&value.to_string()).into_owned()));
        self
    }

    pub fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn with_text(self, text: String) -> Self {
        Self { text: Some(text), ..self }
    }

    /// Sets the element's text from users' text. Line breaks and tabs are kept, and other control
    /// characters are replaced.
    pub fn with_lines(self, text: &str) -> Self {
        let line = |line: &str| Vec::from_iter(line.split('\t').map(one_line)).join("\t");
        self.with_text(Vec::from_iter(text.split('\n').map(line)).join("\n"))
    }

    /// Returns an XML document with this element as its root.
    pub fn document(&self) -> String {
        let mut writer = Writer::new_with_indent(Vec::new(), b' ', 1);
        (writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None))))
            .and_then(|()| self.write(&mut writer))
            .expect("memory can be written to");
        String::from_utf8(writer.into_inner()).expect("only text was written") + "\n"
    }

    fn write(&self, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let attributes = self.attributes.iter().map(|(key, value)| (*key, value.as_str()));
        let element = writer.create_element(self.name).with_attributes(attributes);
        match (&self.text, &self.children[..]) {
            (Some(text), _) => element.write_text_content(BytesText::new(text)),
            (None, []) => element.write_empty(),
            (None, children) => element.write_inner_content(|writer| {
                children.iter().try_for_each(|child| child.write(writer))
            }),
        }
        .map(drop)
    }
}
