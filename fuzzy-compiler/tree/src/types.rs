//! What the macro can tell from a type as it is written.

use quote::ToTokens;
use syn::{GenericParam, ReturnType, Type};

use crate::model::ParsedTree;
use crate::source;

/// A primitive type.
#[derive(Clone, Copy, PartialEq)]
pub enum Primitive {
    Single,
    Double,
    Flag,
    /// Its greatest and least size on any target. They differ only for `usize` and `isize`.
    Whole {
        is_signed: bool,
        bits: [u32; 2],
    },
}

impl Primitive {
    pub fn named(name: &str) -> Option<Self> {
        let bits = match name {
            "f32" => return Some(Self::Single),
            "f64" => return Some(Self::Double),
            "bool" => return Some(Self::Flag),
            "u8" | "i8" => [8; 2],
            "u16" | "i16" => [16; 2],
            "u32" | "i32" => [32; 2],
            "u64" | "i64" => [64; 2],
            "u128" | "i128" => [128; 2],
            "usize" | "isize" => [64, 16],
            _ => return None,
        };
        Some(Self::Whole { is_signed: name.starts_with('i'), bits })
    }
}

/// What a written type tells.
pub struct TypeFacts {
    /// That of the target, for a reference.
    pub primitive: Option<Primitive>,
    pub is_shared: bool,
    pub is_unique: bool,
    /// It is or may hold a `&mut`.
    pub may_be_unique: bool,
    pub is_slice: bool,
}

impl TypeFacts {
    pub fn of(written: &Type) -> Self {
        let mut facts = Self {
            primitive: None,
            is_shared: false,
            is_unique: false,
            may_be_unique: false,
            is_slice: false,
        };
        let (mut inner, mut is_outermost) = (written, true);
        loop {
            inner = match inner {
                Type::Group(group) => &group.elem,
                Type::Paren(paren) => &paren.elem,
                Type::Reference(reference) => {
                    if std::mem::replace(&mut is_outermost, false) {
                        (facts.is_unique, facts.is_shared) =
                            (reference.mutability.is_some(), reference.mutability.is_none());
                    }
                    &reference.elem
                }
                _ => break,
            };
        }
        if let Type::Path(path) = inner
            && let Some(name) = path.path.get_ident()
        {
            facts.primitive = Primitive::named(&name.to_string());
        }
        facts.is_slice = facts.is_shared && matches!(inner, Type::Slice(_));
        facts.may_be_unique = facts.is_unique
            || !facts.is_shared && facts.primitive.is_none() && {
                let text = written.to_token_stream().to_string();
                text.contains("'") || text.contains("mut ")
            };
        facts
    }

    /// Whether nothing can be changed through a value of this type.
    pub fn is_frozen(&self) -> bool {
        self.is_shared || self.primitive.is_some() && !self.is_unique
    }
}

impl ParsedTree {
    /// The type of its decisions as text, without lifetimes, and with spaces only between words.
    pub fn returned_type(&self) -> String {
        let Some(signature) = &self.signature else { return String::new() };
        let ReturnType::Type(_, returned) = &signature.output else { return "()".to_owned() };
        let (mut text, mut in_lifetime, mut follows_space) = (String::new(), false, false);
        for letter in returned.to_token_stream().to_string().chars() {
            in_lifetime =
                letter == '\'' || in_lifetime && (letter.is_alphanumeric() || letter == '_');
            let is_word = letter.is_alphanumeric() || letter == '_';
            if !in_lifetime && !letter.is_whitespace() {
                if is_word && follows_space && text.ends_with(char::is_alphanumeric) {
                    text.push(' ');
                }
                text.push(letter);
            }
            follows_space = letter.is_whitespace();
        }
        text
    }

    /// Whether the text of a type has one of this tree's generic parameters, or `impl` or `dyn`.
    pub fn is_generic_type(&self, text: &str) -> bool {
        let words = source::words(text);
        let mut is_generic = words.contains(&"impl") || words.contains(&"dyn");
        if let Some(signature) = &self.signature {
            for parameter in &signature.generics.params {
                is_generic |= matches!(parameter, GenericParam::Type(generic) if words.contains(&&*generic.ident.to_string()));
            }
        }
        is_generic
    }
}
