//! The syntax of `awk`, less functions, `getline` and redirections. `None` is a program beyond us.

use super::tokens::{self, Token};

const MAX_TOKENS: usize = 2_000;
const MAX_DEPTH: usize = 60;

pub(super) enum Expr<'a> {
    Number(f64),
    Text(String),
    Regex(String),
    Variable(&'a str),
    Field(Box<Expr<'a>>),
    Element(&'a str, Box<Expr<'a>>),
    In(Box<Expr<'a>>, &'a str),
    Not(Box<Expr<'a>>),
    /// Joining two texts is the operator `""`.
    Binary(&'a str, Box<[Expr<'a>; 2]>),
    Choice(Box<[Expr<'a>; 3]>),
    /// `gives_old` is for `x++`.
    Assign {
        operator: &'a str,
        sides: Box<[Expr<'a>; 2]>,
        gives_old: bool,
    },
    Call(&'a str, Vec<Expr<'a>>),
}

pub(super) enum Statement<'a> {
    Block(Vec<Statement<'a>>),
    Evaluate(Expr<'a>),
    Print(Vec<Expr<'a>>),
    Printf(Vec<Expr<'a>>),
    If(Expr<'a>, Box<[Statement<'a>; 2]>),
    /// The condition, the body and the step.
    Loop(Expr<'a>, Box<[Statement<'a>; 2]>),
    ForIn(&'a str, &'a str, Box<Statement<'a>>),
    Delete(Expr<'a>),
    Exit(Option<Expr<'a>>),
    /// `next`, `break` or `continue`.
    Jump(&'a str),
}

pub(super) enum Pattern<'a> {
    Begin,
    End,
    When(Expr<'a>),
    Range(Expr<'a>, Expr<'a>),
}

struct Parser<'a> {
    /// The next one is last.
    tokens: Vec<Token<'a>>,
    depth: usize,
    /// `>` would be a redirection here.
    is_printing: bool,
}

pub(super) fn program(text: &str) -> Option<Vec<(Pattern<'_>, Statement<'_>)>> {
    let mut tokens = tokens::split(text).filter(|tokens| tokens.len() <= MAX_TOKENS)?;
    tokens.reverse();
    let mut parser = Parser { tokens, depth: 0, is_printing: false };
    let mut rules = Vec::new();
    loop {
        while parser.take(";") {}
        let pattern = match parser.tokens.last() {
            None => return Some(rules),
            Some(Token::Sign("{")) => Pattern::When(Expr::Number(1.0)),
            Some(Token::Name("BEGIN")) => parser.tokens.pop().map(|_| Pattern::Begin)?,
            Some(Token::Name("END")) => parser.tokens.pop().map(|_| Pattern::End)?,
            Some(_) => match (parser.expression(0)?, parser.take(",")) {
                (first, true) => Pattern::Range(first, parser.expression(0)?),
                (only, false) => Pattern::When(only),
            },
        };
        rules.push((
            pattern,
            if parser.sees("{") { parser.statement()? } else { Statement::Print(Vec::new()) },
        ));
    }
}

/// How tightly an operator binds.
fn power(operator: &str) -> Option<u8> {
    let levels = [
        "= += -= *= /= %= ^=",
        "?",
        "||",
        "&&",
        "in",
        "~ !~",
        "< <= > >= == !=",
        "",
        "+ -",
        "* / %",
        "!",
        "^",
    ];
    levels
        .iter()
        .position(|level| level.split(' ').any(|it| it == operator))
        .map(|level| level as u8 + 1)
}

impl<'a> Parser<'a> {
    fn sees(&self, word: &str) -> bool {
        matches!(self.tokens.last(), Some(Token::Sign(next) | Token::Name(next)) if *next == word)
    }

    fn take(&mut self, word: &str) -> bool {
        self.sees(word) && self.tokens.pop().is_some()
    }

    fn expect(&mut self, word: &str) -> Option<()> {
        self.take(word).then_some(())
    }

    fn deeper<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let outer = self.depth;
        self.depth += 1;
        let parsed = (self.depth < MAX_DEPTH).then(|| parse(self))?;
        self.depth = outer;
        parsed
    }

    fn statement(&mut self) -> Option<Statement<'a>> {
        self.deeper(|parser| {
            if parser.take("{") {
                let mut block = Vec::new();
                loop {
                    while parser.take(";") {}
                    if parser.take("}") {
                        return Some(Statement::Block(block));
                    }
                    block.push(parser.statement()?);
                }
            }
            match parser.tokens.last()? {
                Token::Name(keyword) if tokens::is_keyword(keyword) => parser.keyword_statement(),
                _ => Some(Statement::Evaluate(parser.expression(0)?)),
            }
        })
    }

    fn body(&mut self) -> Option<Statement<'a>> {
        self.take(";");
        self.statement()
    }

    fn keyword_statement(&mut self) -> Option<Statement<'a>> {
        let Token::Name(keyword) = self.tokens.pop()? else { return None };
        let nothing = || Statement::Block(Vec::new());
        Some(match keyword {
            "print" => Statement::Print(self.print_arguments()?),
            "printf" => Statement::Printf(self.print_arguments()?),
            "next" | "break" | "continue" => Statement::Jump(keyword),
            "exit" if self.sees(";") || self.sees("}") => Statement::Exit(None),
            "exit" => Statement::Exit(Some(self.expression(0)?)),
            "delete" => Statement::Delete(self.operand()?),
            "if" => {
                let (condition, then) = (self.bracketed("(", ")")?.pop()?, self.body()?);
                while self.take(";") {}
                Statement::If(
                    condition,
                    [then, if self.take("else") { self.body()? } else { nothing() }].into(),
                )
            }
            "while" => {
                Statement::Loop(self.bracketed("(", ")")?.pop()?, [self.body()?, nothing()].into())
            }
            "for" => self.for_loop()?,
            _ => return None,
        })
    }

    fn for_loop(&mut self) -> Option<Statement<'a>> {
        self.expect("(")?;
        let mut parts = Vec::new();
        while parts.is_empty() || self.take(";") {
            parts.push(if self.sees(";") || self.sees(")") {
                Expr::Number(1.0)
            } else {
                self.expression(0)?
            });
        }
        self.expect(")")?;
        let body = self.body()?;
        if let [Expr::In(key, array)] = &parts[..]
            && let Expr::Variable(key) = **key
        {
            return Some(Statement::ForIn(key, array, body.into()));
        }
        let [start, condition, step] = parts.try_into().ok()?;
        let repeated = Statement::Loop(condition, [body, Statement::Evaluate(step)].into());
        Some(Statement::Block(vec![Statement::Evaluate(start), repeated]))
    }

    fn print_arguments(&mut self) -> Option<Vec<Expr<'a>>> {
        let is_over = |parser: &Self| parser.sees(";") || parser.sees("}");
        let (start, depth) = (self.tokens.clone(), self.depth);
        if let Some(arguments) = self.bracketed("(", ")").filter(|_| is_over(self)) {
            return Some(arguments);
        }
        (self.tokens, self.depth, self.is_printing) = (start, depth, true);
        let arguments = if is_over(self) { Vec::new() } else { self.list()? };
        self.is_printing = false;
        is_over(self).then_some(arguments)
    }

    fn list(&mut self) -> Option<Vec<Expr<'a>>> {
        let mut items = Vec::new();
        while items.is_empty() || self.take(",") {
            items.push(self.expression(0)?);
        }
        Some(items)
    }

    fn bracketed(&mut self, open: &str, close: &str) -> Option<Vec<Expr<'a>>> {
        self.expect(open)?;
        let outer = std::mem::take(&mut self.is_printing);
        let items = if self.sees(close) { Vec::new() } else { self.list()? };
        self.is_printing = outer;
        self.expect(close).map(|()| items)
    }

    /// An expression of the operators that bind tighter than `floor`.
    fn expression(&mut self, floor: u8) -> Option<Expr<'a>> {
        self.deeper(|parser| {
            let mut left = parser.operand()?;
            while let Some((operator, power)) = parser.operator() {
                // An assignment takes the name before it, whatever stands further left.
                if power <= floor && power != 1 {
                    break;
                }
                if !operator.is_empty() {
                    parser.tokens.pop();
                }
                parser.depth += 1;
                left = parser.infix(left, operator, power)?;
            }
            Some(left)
        })
    }

    fn operator(&self) -> Option<(&'a str, u8)> {
        let operator = match *self.tokens.last()? {
            Token::Sign(">") if self.is_printing => return None,
            Token::Sign("$" | "(" | "!") => "",
            Token::Sign(operator) | Token::Name(operator @ "in") => operator,
            Token::Name(name) if tokens::is_keyword(name) => return None,
            _ => "",
        };
        Some((operator, power(operator)?))
    }

    fn infix(&mut self, left: Expr<'a>, operator: &'a str, power: u8) -> Option<Expr<'a>> {
        Some(match operator {
            _ if power == 1 => {
                assignment(operator.trim_end_matches('='), left, self.expression(0)?, false)?
            }
            "?" => {
                let yes = self.expression(0)?;
                self.expect(":")?;
                Expr::Choice([left, yes, self.expression(power - 1)?].into())
            }
            "in" => match self.tokens.pop()? {
                Token::Name(array) => Expr::In(left.into(), array),
                _ => return None,
            },
            _ => Expr::Binary(
                operator,
                [left, self.expression(power - u8::from(operator == "^"))?].into(),
            ),
        })
    }

    fn operand(&mut self) -> Option<Expr<'a>> {
        let operand = self.primary()?;
        let is_place = matches!(operand, Expr::Variable(_) | Expr::Field(_) | Expr::Element(..));
        match ["++", "--"].into_iter().find(|step| is_place && self.take(step)) {
            Some(step) => assignment(&step[..1], operand, Expr::Number(1.0), true),
            None => Some(operand),
        }
    }

    fn primary(&mut self) -> Option<Expr<'a>> {
        if self.sees("(") {
            return <[_; 1]>::try_from(self.bracketed("(", ")")?).ok().map(|[inner]| inner);
        }
        Some(match self.tokens.pop()? {
            Token::Number(number) => Expr::Number(number),
            Token::Text(text) => Expr::Text(text),
            Token::Regex(pattern) => Expr::Regex(pattern),
            Token::Call(name) => Expr::Call(name, self.bracketed("(", ")")?),
            Token::Name("length") => Expr::Call("length", Vec::new()),
            Token::Name(name) if tokens::is_keyword(name) => return None,
            Token::Name(name) if self.sees("[") => {
                let joined = |a, b| {
                    Expr::Binary(
                        "",
                        [Expr::Binary("", [a, Expr::Text("\x1c".into())].into()), b].into(),
                    )
                };
                Expr::Element(
                    name,
                    self.bracketed("[", "]")?.into_iter().take(8).reduce(joined)?.into(),
                )
            }
            Token::Name(name) => Expr::Variable(name),
            Token::Sign("$") => Expr::Field(self.deeper(Self::primary)?.into()),
            Token::Sign("!") => Expr::Not(self.expression(power("!")?)?.into()),
            Token::Sign(sign @ ("-" | "+")) => {
                Expr::Binary(sign, [Expr::Number(0.0), self.expression(power("!")?)?].into())
            }
            Token::Sign(step @ ("++" | "--")) => {
                assignment(&step[..1], self.deeper(Self::primary)?, Expr::Number(1.0), false)?
            }
            Token::Sign(_) => return None,
        })
    }
}

fn assignment<'a>(
    operator: &'a str,
    place: Expr<'a>,
    value: Expr<'a>,
    gives_old: bool,
) -> Option<Expr<'a>> {
    let is_place = matches!(place, Expr::Variable(_) | Expr::Field(_) | Expr::Element(..));
    is_place.then(|| Expr::Assign { operator, sides: [place, value].into(), gives_old })
}
