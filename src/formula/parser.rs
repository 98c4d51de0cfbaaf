//! The grammar. From loosest to tightest: comparisons, sums, products (written or implied), signs, powers.

use super::graph::{Graph, Node, NodeId};
use super::heading::Heading;
use super::lexer::{SpannedToken, Token, tokenize};
use super::op::Op;
use super::{Formula, MAX_CHARACTERS, names};
use crate::message::{Error, Message, Result};
use crate::msg;
use crate::real::{Real, Traced};
use std::ops::Range;

/// Keeps the parser's recursion within the stack.
const MAX_DEPTH: usize = 200;

/// `left op right`, such as `x <= 1`.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub op: Op,
    pub left: NodeId,
    pub right: NodeId,
}

/// The innermost pair of delimiters around what is being read.
#[derive(Clone, Copy, PartialEq)]
enum Delimiters {
    /// Brackets, or the ends of the formula.
    Brackets,
    /// Inside `|…|`, the next bar closes instead of multiplying.
    Bars,
}

/// A recursive-descent parser, with a method for each rule of the grammar.
pub struct Parser<'a> {
    source: &'a str,
    tokens: Vec<SpannedToken>,
    /// The index of the next token.
    position: usize,
    depth: usize,
    delimiters: Delimiters,
    pub graph: Graph,
    names: Vec<String>,
    title: Option<String>,
    /// How many of the names were declared in the heading.
    declared: usize,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str, known: &[String]) -> Result<Self> {
        let Some(heading) = Heading::parse(source) else {
            return Self::without_heading(source, known);
        };
        let mut parser = Self::starting_at(source, heading.end, &[known, &heading.declared].concat())?;
        for declared in &heading.declared {
            let name = known.iter().find(|known| known.eq_ignore_ascii_case(declared)).unwrap_or(declared);
            let index = parser.find_or_add_input(name);
            if index < parser.declared {
                return Err(Error::at(source, 0..heading.end, msg!("formula-declared-twice", name = name)));
            }
            parser.declared += 1;
        }
        parser.title = Some(heading.title.to_owned());
        Ok(parser)
    }

    pub fn without_heading(source: &'a str, known: &[String]) -> Result<Self> {
        Self::starting_at(source, 0, known)
    }

    fn starting_at(source: &'a str, start: usize, known: &[String]) -> Result<Self> {
        if source.chars().nth(MAX_CHARACTERS).is_some() {
            return Err(msg!("formula-too-long", limit = MAX_CHARACTERS).into());
        }
        Ok(Self {
            source,
            tokens: tokenize(source, start, known)?,
            position: 0,
            depth: 0,
            delimiters: Delimiters::Brackets,
            graph: Graph::default(),
            names: Vec::new(),
            title: None,
            declared: 0,
        })
    }

    pub fn formula(&self, root: NodeId) -> Formula {
        Formula {
            graph: self.graph.clone(),
            root,
            names: self.names.clone(),
            title: self.title.clone(),
            declared: self.declared,
        }
    }

    fn find_or_add_input(&mut self, name: &str) -> usize {
        if let Some(index) = self.names.iter().position(|other| names::same(other, name)) {
            return index;
        }
        self.names.push(name.to_owned());
        self.names.len() - 1
    }

    fn peek(&self) -> &Token {
        &self.tokens[self.position].token
    }

    /// The bytes of the next token.
    fn span(&self) -> Range<usize> {
        self.tokens[self.position].span.clone()
    }

    fn previous(&self) -> &SpannedToken {
        &self.tokens[self.position - 1]
    }

    fn advance(&mut self) {
        self.position += 1;
    }

    /// Moves past `symbol`, if it comes next.
    fn take(&mut self, symbol: char) -> bool {
        let found = *self.peek() == Token::Symbol(symbol);
        if found {
            self.advance();
        }
        found
    }

    /// An error at the next token.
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

    /// An error if anything is left to read.
    pub fn finish(&self) -> Result<()> {
        if *self.peek() == Token::End { Ok(()) } else { Err(self.unexpected()) }
    }

    /// Applies the rule `parse` one level deeper, between `delimiters`.
    fn nested<T>(&mut self, delimiters: Delimiters, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.error(msg!("formula-too-deep", limit = MAX_DEPTH)));
        }
        let outer = self.delimiters;
        self.delimiters = delimiters;
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        self.delimiters = outer;
        result
    }

    /// One comparison or a chain of them.
    pub fn comparisons(&mut self) -> Result<Vec<Comparison>> {
        let mut comparisons = Vec::new();
        let mut left = self.expression()?;
        while let Token::Compare(op) = *self.peek() {
            self.advance();
            let right = self.expression()?;
            comparisons.push(Comparison { op, left, right });
            left = right;
        }
        if comparisons.is_empty() {
            return Err(self.error(msg!("formula-needs-comparison")));
        }
        Ok(comparisons)
    }

    /// A sum of products.
    pub fn expression(&mut self) -> Result<NodeId> {
        let mut sum = self.product()?;
        loop {
            let op = match self.peek() {
                Token::Symbol('+') => Op::Add,
                Token::Symbol('-') => Op::Sub,
                _ => return Ok(sum),
            };
            self.advance();
            let term = self.product()?;
            sum = self.graph.apply(op, &[sum, term]);
        }
    }

    fn product(&mut self) -> Result<NodeId> {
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

    /// Whether the next token multiplies with no sign, like the x of `2x`.
    fn factor_follows(&self) -> bool {
        match self.peek() {
            Token::Name(_) | Token::Pi | Token::E | Token::Function(_) | Token::Symbol('(' | '√') => true,
            Token::Symbol('|') => self.delimiters != Delimiters::Bars,
            _ => false,
        }
    }

    fn signed(&mut self) -> Result<NodeId> {
        while self.take('+') {}
        if !self.take('-') {
            return self.power();
        }
        let operand = self.nested(self.delimiters, Self::signed)?;
        Ok(self.graph.apply(Op::Neg, &[operand]))
    }

    fn power(&mut self) -> Result<NodeId> {
        let base_is_number = matches!(self.peek(), Token::Number(_) | Token::E | Token::Pi);
        let mut base = self.operand()?;
        if let Token::Superscript(exponent) = *self.peek() {
            self.advance();
            let exponent = self.signed_number(exponent);
            base = self.graph.apply(Op::Pow, &[base, exponent]);
        }
        if !self.take('^') {
            return Ok(base);
        }
        let start = self.span().start;
        let exponent = self.nested(self.delimiters, Self::signed)?;
        // Nobody reads x^2y as x^(2y), but e^2x is read both ways.
        let exponent_ends_in_number = matches!(self.previous().token, Token::Number(_));
        if base_is_number || !exponent_ends_in_number {
            self.refuse_ambiguous_factor(start, "^")?;
        }
        Ok(self.graph.apply(Op::Pow, &[base, exponent]))
    }

    /// The nodes that `value` would have if it were typed: a sign apart from a number.
    fn signed_number(&mut self, value: f64) -> NodeId {
        let magnitude = self.graph.number(value.abs());
        if value < 0.0 { self.graph.apply(Op::Neg, &[magnitude]) } else { magnitude }
    }

    /// `e^2x` and `√2x` do not say how far the exponent or the root reaches. It began at byte `start`.
    fn refuse_ambiguous_factor(&self, start: usize, symbol: &str) -> Result<()> {
        let previous = self.previous();
        let next = self.span();
        let touches = previous.span.end == next.start;
        if !self.factor_follows() || !touches || previous.token == Token::Symbol(')') {
            return Ok(());
        }
        let first = &self.source[start..previous.span.end];
        let second = if matches!(self.peek(), Token::Name(_)) { &self.source[next.clone()] } else { "…" };
        let whole = format!("{symbol}({first}{second})");
        let part = format!("{symbol}({first})*{second}");
        Err(Error::at(
            self.source,
            start..next.end,
            msg!("formula-needs-brackets", whole = whole, part = part),
        ))
    }

    fn operand(&mut self) -> Result<NodeId> {
        let SpannedToken { token, span } = self.tokens[self.position].clone();
        match token {
            Token::Number(value) => Ok(self.leaf(Node::Number(Traced::of(value)))),
            Token::Pi => Ok(self.leaf(Node::Pi)),
            Token::E => Ok(self.leaf(Node::E)),
            Token::Name(name) => {
                let index = self.find_or_add_input(&name);
                Ok(self.leaf(Node::Input(index)))
            }
            Token::Function(op) => self.call(op),
            Token::Symbol('√') => {
                self.advance();
                let inside = self.nested(self.delimiters, Self::operand)?;
                self.refuse_ambiguous_factor(span.end, "√")?;
                Ok(self.graph.apply(Op::Sqrt, &[inside]))
            }
            Token::Symbol('|') => {
                self.advance();
                let inside = self.nested(Delimiters::Bars, Self::expression)?;
                self.close('|', span)?;
                Ok(self.graph.apply(Op::Abs, &[inside]))
            }
            Token::Symbol('(') => {
                self.advance();
                let inside = self.nested(Delimiters::Brackets, Self::expression)?;
                self.close(')', span)?;
                Ok(inside)
            }
            Token::Symbol(_) | Token::Superscript(_) | Token::Compare(_) | Token::End => {
                Err(self.unexpected())
            }
        }
    }

    /// Takes the next token as `node`.
    fn leaf(&mut self, node: Node) -> NodeId {
        self.advance();
        self.graph.insert(node)
    }

    /// Takes the `symbol` that closes what was opened at `opening`.
    fn close(&mut self, symbol: char, opening: Range<usize>) -> Result<()> {
        if self.take(symbol) {
            Ok(())
        } else if *self.peek() == Token::End {
            Err(Error::at(self.source, opening, msg!("formula-unclosed", symbol = symbol.to_string())))
        } else {
            Err(self.unexpected())
        }
    }

    fn call(&mut self, function: Op) -> Result<NodeId> {
        let name = self.span();
        self.advance();
        let opening = self.span();
        if !self.take('(') {
            return Err(self.wrong_call(function, name));
        }
        let first_rule = if function == Op::If { Self::condition } else { Self::expression };
        let mut arguments = vec![self.nested(Delimiters::Brackets, first_rule)?];
        while self.take(',') {
            arguments.push(self.nested(Delimiters::Brackets, Self::expression)?);
        }
        self.close(')', opening)?;
        if matches!(function, Op::Max | Op::Min) && arguments.len() > 2 {
            return Ok(self.apply_in_pairs(function, &arguments));
        }
        if arguments.len() != function.argument_count() {
            return Err(self.wrong_call(function, name));
        }
        Ok(self.graph.apply(function, &arguments))
    }

    /// max(a, b, c) is max(max(a, b), c).
    fn apply_in_pairs(&mut self, function: Op, arguments: &[NodeId]) -> NodeId {
        let mut result = arguments[0];
        for &argument in &arguments[1..] {
            result = self.graph.apply(function, &[result, argument]);
        }
        result
    }

    /// An error at the function's `name` that shows how it is called.
    fn wrong_call(&self, function: Op, name: Range<usize>) -> Error {
        let form = match function {
            Op::If => "if(x<0, a, b)".to_owned(),
            Op::Ln => "ln(x), log2(x), log10(x), ln(x)/ln(b)".to_owned(),
            Op::Max | Op::Min => format!("{}(a, b)", function.name()),
            _ => format!("{}(x)", function.name()),
        };
        Error::at(self.source, name, msg!("formula-call", form = form))
    }

    /// The first argument of `if`.
    fn condition(&mut self) -> Result<NodeId> {
        let start = self.span().start;
        match self.comparisons()?[..] {
            [Comparison { op, left, right }] => Ok(self.graph.apply(op, &[left, right])),
            _ => Err(Error::at(self.source, start..self.span().start, msg!("formula-one-comparison"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::Lang;

    fn value(text: &str) -> f64 {
        Formula::constant(text).unwrap().value()
    }

    fn error(text: &str) -> String {
        Formula::parse(text, &[]).unwrap_err().sentence(Lang::En)
    }

    #[test]
    fn powers_come_before_signs_and_products_before_sums() {
        assert_eq!(value("-3^2"), -9.0);
        assert_eq!(value("1 + 2*3"), 7.0);
    }

    #[test]
    fn only_powers_group_from_the_right() {
        assert_eq!(value("2^3^2"), 512.0);
        assert_eq!(value("8/4/2"), 1.0);
        assert_eq!(value("8-4-2"), 2.0);
    }

    #[test]
    fn a_bar_closes_unless_brackets_are_nearer() {
        assert_eq!(value("2|1-4|"), 6.0);
        assert_eq!(value("|(2|1-4|) - 10|"), 4.0);
    }

    #[test]
    fn max_takes_two_arguments_or_more() {
        assert_eq!(value("max(1, 2, 5, 3)"), 5.0);
        assert!(error("max(1)").contains("max(a, b)"));
    }

    #[test]
    fn an_exponent_that_reads_two_ways_is_refused() {
        assert!(error("e^2x").contains("^(2x) or ^(2)*x"));
    }

    #[test]
    fn declared_names_come_first_and_only_once() {
        assert_eq!(Formula::parse("f(b, a) = x + a + b", &[]).unwrap().names, ["b", "a", "x"]);
        assert_eq!(error("f(a, a) = a"), "a is declared twice.");
    }

    #[test]
    fn nesting_stops_at_the_limit() {
        let nested = |depth: usize| "(".repeat(depth) + "1" + &")".repeat(depth);
        assert_eq!(value(&nested(MAX_DEPTH)), 1.0);
        assert!(error(&nested(MAX_DEPTH + 1)).contains("at most 200 nested levels"));
    }
}
