//! The grammar. From loosest to tightest: comparisons, sums, products (written or implied), signs, powers.

use super::graph::{Graph, Id, Node};
use super::lexer::{Lexer, Spanned, Token, is_word_character};
use super::op::Op;
use super::{Formula, MAX_CHARACTERS, MAX_LEVELS, names};
use crate::message::{Error, Message, Result};
use crate::msg;
use std::ops::Range;

pub struct Parser<'a> {
    source: &'a str,
    tokens: Vec<Spanned>,
    at: usize,
    levels: usize,
    /// Inside `|…|`, the next bar closes instead of multiplying.
    in_bars: bool,
    pub graph: Graph,
    names: Vec<String>,
    title: Option<String>,
    declared: usize,
}

/// Splits off `L(w, b) =` or `y =`: the title, the declared names, and where the rest begins.
fn heading(source: &str) -> Option<(&str, Vec<String>, usize)> {
    let (left, right) = source.split_once('=')?;
    let (title, list) = match left.trim().strip_suffix(')') {
        Some(call) => call.split_once('(')?,
        None => (left, ""),
    };
    let is_name = |word: &str| word.starts_with(char::is_alphabetic) && word.chars().all(is_word_character);
    let names: Vec<&str> = list.split([',', ';']).map(str::trim).filter(|_| !list.is_empty()).collect();
    let valid = is_name(title.trim()) && names.iter().all(|name| is_name(name)) && !right.starts_with('=');
    let spelt = |name: &str| {
        names::greek(name).map_or_else(|| name.chars().map(names::plain_digit).collect(), String::from)
    };
    valid.then(|| (title.trim(), names.into_iter().map(spelt).collect(), left.len() + 1))
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str, known: &[String]) -> Result<Self> {
        let Some((title, declared, body)) = heading(source) else {
            return Self::without_title(source, known);
        };
        let mut parser = Self::starting_at(source, body, &[known, &declared].concat())?;
        for name in declared {
            let name = known.iter().find(|known| known.eq_ignore_ascii_case(&name)).unwrap_or(&name);
            if parser.input(name) < parser.declared {
                return Err(Error::at(source, 0..body, msg!("formula-declared-twice", name = name)));
            }
            parser.declared += 1;
        }
        parser.title = Some(title.to_owned());
        Ok(parser)
    }

    pub fn without_title(source: &'a str, known: &[String]) -> Result<Self> {
        Self::starting_at(source, 0, known)
    }

    fn starting_at(source: &'a str, at: usize, known: &[String]) -> Result<Self> {
        if source.chars().nth(MAX_CHARACTERS).is_some() {
            return Err(msg!("formula-too-long", limit = MAX_CHARACTERS).into());
        }
        let (tokens, graph) = (Lexer::tokens(source, at, known)?, Graph::default());
        Ok(Self {
            source,
            tokens,
            at: 0,
            levels: 0,
            in_bars: false,
            graph,
            names: vec![],
            title: None,
            declared: 0,
        })
    }

    pub fn formula(&self, root: Id) -> Formula {
        let (graph, names, title) = (self.graph.clone(), self.names.clone(), self.title.clone());
        Formula { graph, root, names, title, declared: self.declared }
    }

    fn input(&mut self, name: &str) -> usize {
        self.names.iter().position(|other| names::same(other, name)).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }

    fn peek(&self) -> &Token {
        &self.tokens[self.at].0
    }

    fn span(&self) -> Range<usize> {
        self.tokens[self.at].1.clone()
    }

    fn take(&mut self, symbol: char) -> bool {
        let found = *self.peek() == Token::Symbol(symbol);
        self.at += usize::from(found);
        found
    }

    fn error(&self, message: Message) -> Error {
        Error::at(self.source, self.span(), message)
    }

    fn unexpected(&self) -> Error {
        let text = &self.source[self.span()];
        let error = self.error(msg!("formula-unexpected", text = text));
        match self.peek() {
            Token::End => self.error(msg!("formula-ends-early")),
            Token::Symbol(',') => error.hint(msg!("formula-comma-hint")),
            Token::Number(_) => error.hint(msg!("formula-operator-hint")),
            _ => error,
        }
    }

    pub fn finish(&self) -> Result<()> {
        if *self.peek() == Token::End { Ok(()) } else { Err(self.unexpected()) }
    }

    fn nested<T>(&mut self, in_bars: bool, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.levels == MAX_LEVELS {
            return Err(self.error(msg!("formula-too-deep", limit = MAX_LEVELS)));
        }
        self.levels += 1;
        let outer = std::mem::replace(&mut self.in_bars, in_bars);
        let result = parse(self);
        (self.levels, self.in_bars) = (self.levels - 1, outer);
        result
    }

    pub fn comparisons(&mut self) -> Result<Vec<(Op, Id, Id)>> {
        let (mut left, mut comparisons) = (self.expression()?, Vec::new());
        while let Token::Compare(op) = *self.peek() {
            self.at += 1;
            let right = self.expression()?;
            comparisons.push((op, left, right));
            left = right;
        }
        if comparisons.is_empty() {
            return Err(self.error(msg!("formula-needs-comparison")));
        }
        Ok(comparisons)
    }

    pub fn expression(&mut self) -> Result<Id> {
        let mut sum = self.product()?;
        loop {
            let op = match self.peek() {
                Token::Symbol('+') => Op::Add,
                Token::Symbol('-') => Op::Sub,
                _ => return Ok(sum),
            };
            self.at += 1;
            let term = self.product()?;
            sum = self.graph.apply(op, &[sum, term]);
        }
    }

    fn product(&mut self) -> Result<Id> {
        let mut product = self.signed()?;
        loop {
            let op = if self.take('/') {
                Op::Div
            } else if self.take('*') || self.factor_follows() {
                Op::Mul
            } else {
                return Ok(product);
            };
            let factor = self.signed()?;
            product = self.graph.apply(op, &[product, factor]);
        }
    }

    fn factor_follows(&self) -> bool {
        match self.peek() {
            Token::Name(_) | Token::Pi | Token::E | Token::Function(_) | Token::Symbol('(' | '√') => true,
            Token::Symbol('|') => !self.in_bars,
            _ => false,
        }
    }

    fn signed(&mut self) -> Result<Id> {
        while self.take('+') {}
        if !self.take('-') {
            return self.power();
        }
        let operand = self.nested(self.in_bars, Self::signed)?;
        Ok(self.graph.apply(Op::Neg, &[operand]))
    }

    fn power(&mut self) -> Result<Id> {
        let base_is_number = matches!(self.peek(), Token::Number(_) | Token::E | Token::Pi);
        let mut base = self.operand()?;
        if let Token::Raised(exponent) = *self.peek() {
            self.at += 1;
            let size = self.graph.number(exponent.abs());
            let exponent = if exponent < 0.0 { self.graph.apply(Op::Neg, &[size]) } else { size };
            base = self.graph.apply(Op::Pow, &[base, exponent]);
        }
        if !self.take('^') {
            return Ok(base);
        }
        let start = self.span().start;
        let exponent = self.nested(self.in_bars, Self::signed)?;
        // Nobody reads x^2y as x^(2y), but e^2x is read both ways.
        if base_is_number || !matches!(self.tokens[self.at - 1].0, Token::Number(_)) {
            self.refuse_glued_factor(start, "^")?;
        }
        Ok(self.graph.apply(Op::Pow, &[base, exponent]))
    }

    /// `e^2x` and `√2x` do not say how far the exponent or the root reaches.
    fn refuse_glued_factor(&self, start: usize, sign: &str) -> Result<()> {
        let (last, last_span) = &self.tokens[self.at - 1];
        if !self.factor_follows() || last_span.end != self.span().start || *last == Token::Symbol(')') {
            return Ok(());
        }
        let first = &self.source[start..last_span.end];
        let second = if matches!(self.peek(), Token::Name(_)) { &self.source[self.span()] } else { "…" };
        let (whole, part) = (format!("{sign}({first}{second})"), format!("{sign}({first})*{second}"));
        Err(Error::at(
            self.source,
            start..self.span().end,
            msg!("formula-needs-brackets", whole = whole, part = part),
        ))
    }

    fn operand(&mut self) -> Result<Id> {
        let (token, opening) = self.tokens[self.at].clone();
        if matches!(
            token,
            Token::End
                | Token::Raised(_)
                | Token::Compare(_)
                | Token::Symbol('*' | '/' | '^' | ')' | ',' | '+' | '-')
        ) {
            return Err(self.unexpected());
        }
        self.at += 1;
        Ok(match token {
            Token::Number(value) => self.graph.number(value),
            Token::Pi => self.graph.insert(Node::Pi),
            Token::E => self.graph.insert(Node::E),
            Token::Name(name) => {
                let index = self.input(&name);
                self.graph.insert(Node::Input(index))
            }
            Token::Function(op) => self.call(op, opening)?,
            Token::Symbol('√') => {
                let inside = self.nested(self.in_bars, Self::operand)?;
                self.refuse_glued_factor(opening.end, "√")?;
                self.graph.apply(Op::Sqrt, &[inside])
            }
            Token::Symbol('|') => {
                let inside = self.nested(true, Self::expression)?;
                self.close('|', opening)?;
                self.graph.apply(Op::Abs, &[inside])
            }
            _ => {
                let inside = self.nested(false, Self::expression)?;
                self.close(')', opening)?;
                inside
            }
        })
    }

    fn close(&mut self, symbol: char, opening: Range<usize>) -> Result<()> {
        if self.take(symbol) {
            Ok(())
        } else if *self.peek() == Token::End {
            Err(Error::at(self.source, opening, msg!("formula-unclosed", symbol = symbol.to_string())))
        } else {
            Err(self.unexpected())
        }
    }

    fn call(&mut self, op: Op, name: Range<usize>) -> Result<Id> {
        let form = match op {
            Op::If => "if(x<0, a, b)".to_owned(),
            Op::Ln => "ln(x), log2(x), log10(x), ln(x)/ln(b)".to_owned(),
            _ => format!("{}({})", op.name(), if op.argument_count() == 2 { "a, b" } else { "x" }),
        };
        let misused =
            |parser: &Self| Error::at(parser.source, name.clone(), msg!("formula-call", form = &form));
        let opening = self.span();
        if !self.take('(') {
            return Err(misused(self));
        }
        let mut arguments =
            vec![self.nested(false, if op == Op::If { Self::condition } else { Self::expression })?];
        while self.take(',') {
            arguments.push(self.nested(false, Self::expression)?);
        }
        self.close(')', opening)?;
        match (op, arguments.as_slice()) {
            (Op::Max | Op::Min, [first, rest @ ..]) if !rest.is_empty() => {
                Ok(rest.iter().fold(*first, |best, next| self.graph.apply(op, &[best, *next])))
            }
            _ if arguments.len() == op.argument_count() => Ok(self.graph.apply(op, &arguments)),
            _ => Err(misused(self)),
        }
    }

    fn condition(&mut self) -> Result<Id> {
        let start = self.span().start;
        match self.comparisons()?[..] {
            [(op, left, right)] => Ok(self.graph.apply(op, &[left, right])),
            _ => Err(Error::at(self.source, start..self.span().start, msg!("formula-one-comparison"))),
        }
    }
}
