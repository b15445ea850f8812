//! minijinja's statements into ours. What its tree leaves out is read from the text.

use std::sync::Arc;

use itertools::Itertools;
use minijinja::machinery::{Span, ast};

use super::{Block, Dialect, Expr, Fault, ForLoop, Lowering, Macro, Name, Statement, Target};

type Lowered<T = Statement> = Result<T, Fault>;

impl Lowering<'_> {
    pub(super) fn statements(&mut self, parsed: &[ast::Stmt<'_>]) -> Lowered<Vec<Statement>> {
        match parsed {
            [ast::Stmt::Template(template)] => self.statements(&template.children),
            _ => parsed.iter().map(|statement| self.statement(statement)).collect(),
        }
    }

    /// A body with a scope of its own, in which Jinja checks filter names even under an `if`.
    fn scope(&mut self, parsed: &[ast::Stmt<'_>]) -> Lowered<Vec<Statement>> {
        let outer = std::mem::take(&mut self.is_conditional);
        let body = self.statements(parsed);
        self.is_conditional = outer;
        body
    }

    fn statement(&mut self, parsed: &ast::Stmt<'_>) -> Lowered {
        let loop_controls = (self.extensions.loop_controls, "loopcontrols");
        match parsed {
            ast::Stmt::Template(it) => Ok(Statement::With(Vec::new(), self.scope(&it.children)?)),
            ast::Stmt::AutoEscape(it) => Ok(Statement::With(Vec::new(), self.scope(&it.body)?)),
            ast::Stmt::EmitRaw(it) => Ok(self.text(it.span())),
            ast::Stmt::EmitExpr(it) => self.print(&it.expr),
            ast::Stmt::IfCond(it) => self.branches(it),
            ast::Stmt::ForLoop(it) => self.for_loop(it),
            ast::Stmt::Break(it) => self.allow(loop_controls, it.span()).map(|()| Statement::Break),
            ast::Stmt::Continue(it) => {
                self.allow(loop_controls, it.span()).map(|()| Statement::Continue)
            }
            ast::Stmt::Do(it) => {
                self.allow((self.extensions.do_tag, "do"), it.span())?;
                self.whole_call(&it.call, it.span()).map(Statement::Do)
            }
            ast::Stmt::Set(it) => {
                Ok(Statement::Set(self.target(&it.target)?, self.expr(&it.expr)?))
            }
            ast::Stmt::WithBlock(it) => self.with(it),
            ast::Stmt::SetBlock(it) => self.capture(&it.body, it.filter.as_ref(), Some(&it.target)),
            ast::Stmt::FilterBlock(it) => self.capture(&it.body, Some(&it.filter), None),
            ast::Stmt::Macro(it) => self.definition(it).map(Statement::Macro),
            ast::Stmt::CallBlock(it) => {
                let call = self.whole_call(&it.call, it.call_expr_span)?;
                Ok(Statement::Call(call, self.definition(&it.macro_decl)?))
            }
            ast::Stmt::Block(it) => self.block(it),
            ast::Stmt::Extends(it) => self.expr(&it.name).map(Statement::Extends),
            ast::Stmt::Include(it) => Ok(Statement::Include {
                file: self.expr(&it.name)?,
                ignore_missing: it.ignore_missing,
                with_context: !self.says(it.span(), ("without", "context")),
            }),
            ast::Stmt::Import(it) => self.import(&it.expr, vec![(None, name(&it.name))], it.span()),
            ast::Stmt::FromImport(it) => {
                let names = it.names.iter().map(|(original, alias)| {
                    (Some(name(original)), name(alias.as_ref().unwrap_or(original)))
                });
                self.import(&it.expr, names.collect(), it.span())
            }
        }
    }

    fn allow(&self, (is_enabled, extension): (bool, &str), span: Span) -> Lowered<()> {
        if is_enabled {
            return Ok(());
        }
        let range = self.range(span);
        let tag = self.slice(range.clone()).split_whitespace().next().unwrap_or_default();
        let Fault(error, offset) =
            self.dialect.fault(&format!("Encountered unknown tag '{tag}'."), range.start);
        let help = format!("it needs `jinja2_extensions = jinja2.ext.{extension}` in ansible.cfg");
        Err(Fault(error.with_help(help), offset))
    }

    fn says(&self, span: Span, words: (&str, &str)) -> bool {
        self.slice(self.range(span)).split_whitespace().tuple_windows().any(|pair| words == pair)
    }

    fn text(&self, span: Span) -> Statement {
        let mut range = self.range(span);
        // Jinja keeps the newline after `{% raw %}`, even with `trim_blocks`.
        let tag = self.slice(0..range.start).strip_suffix('\n').and_then(|before| {
            let before = before.strip_suffix(&self.syntax.block_end_string)?.trim_end();
            Some(before.strip_suffix("raw")?.trim_end().trim_end_matches(['-', '+']))
        });
        range.start -=
            usize::from(tag.is_some_and(|it| it.ends_with(&self.syntax.block_start_string)));
        Statement::Text(self.slice(range).replace('\n', &self.syntax.newline_sequence).into())
    }

    fn print(&mut self, parsed: &ast::Expr<'_>) -> Lowered {
        self.keeps_backslashes = *self.dialect == Dialect::Inline;
        let expr = self.expr(parsed);
        self.keeps_backslashes = false;
        expr.map(Statement::Print)
    }

    fn branches(&mut self, mut parsed: &ast::IfCond<'_>) -> Lowered {
        let outer = std::mem::replace(&mut self.is_conditional, true);
        let mut branches = Vec::new();
        loop {
            branches.push((self.expr(&parsed.expr)?, self.statements(&parsed.true_body)?));
            let [ast::Stmt::IfCond(next)] = parsed.false_body.as_slice() else { break };
            parsed = next;
        }
        let otherwise = self.statements(&parsed.false_body)?;
        self.is_conditional = outer;
        Ok(Statement::If { branches, otherwise })
    }

    fn for_loop(&mut self, parsed: &ast::ForLoop<'_>) -> Lowered {
        Ok(Statement::For(Arc::new(ForLoop {
            target: self.target(&parsed.target)?,
            items: self.expr(&parsed.iter)?,
            filter: self.optional(&parsed.filter_expr)?,
            is_recursive: parsed.recursive,
            body: self.scope(&parsed.body)?,
            otherwise: self.scope(&parsed.else_body)?,
        })))
    }

    fn with(&mut self, parsed: &ast::WithBlock<'_>) -> Lowered {
        let assignments = parsed.assignments.iter();
        let assignments = assignments.map(|(to, value)| Ok((self.target(to)?, self.expr(value)?)));
        Ok(Statement::With(assignments.try_collect()?, self.scope(&parsed.body)?))
    }

    fn capture(
        &mut self,
        body: &[ast::Stmt<'_>],
        filter: Option<&ast::Expr<'_>>,
        target: Option<&ast::Expr<'_>>,
    ) -> Lowered {
        Ok(Statement::Capture {
            body: self.scope(body)?,
            filter: filter.map(|filter| self.expr(filter)).transpose()?,
            target: target.map(|target| self.target(target)).transpose()?,
        })
    }

    fn target(&mut self, parsed: &ast::Expr<'_>) -> Lowered<Target> {
        Ok(match parsed {
            ast::Expr::List(it) => {
                Target::Many(it.items.iter().map(|it| self.target(it)).try_collect()?)
            }
            ast::Expr::GetAttr(it) => Target::Attribute(self.expr(&it.expr)?, it.name.into()),
            _ => Target::Name(name(parsed)),
        })
    }

    fn whole_call(&mut self, parsed: &ast::Call<'_>, span: Span) -> Lowered<Expr> {
        let range = self.range(span);
        Ok(Expr { kind: self.call(parsed)?, start: range.start, end: range.end })
    }

    fn definition(&mut self, parsed: &ast::Macro<'_>) -> Lowered<Arc<Macro>> {
        let outer = std::mem::take(&mut self.implicit);
        let body = self.scope(&parsed.body)?;
        let implicit = self.implicit;
        self.implicit.caller |= outer.caller;
        self.implicit.varargs |= outer.varargs;
        self.implicit.kwargs |= outer.kwargs;
        let mut parameters: Vec<_> = parsed.args.iter().map(|it| (name(it), None)).collect();
        for (parameter, default) in parameters.iter_mut().rev().zip(parsed.defaults.iter().rev()) {
            parameter.1 = Some(self.expr(default)?);
        }
        Ok(Arc::new(Macro { name: parsed.name.into(), parameters, implicit, body }))
    }

    fn block(&mut self, parsed: &ast::Spanned<ast::Block<'_>>) -> Lowered {
        let written = self.slice(self.range(parsed.span()));
        let third_word = written.split_whitespace().nth(2).unwrap_or_default();
        let block = Arc::new(Block {
            name: parsed.name.into(),
            is_scoped: third_word.starts_with("scoped"),
            is_required: parsed.required,
            body: self.scope(&parsed.body)?,
        });
        self.blocks.push(block.clone());
        Ok(Statement::Block(block))
    }

    fn import(
        &mut self,
        file: &ast::Expr<'_>,
        names: Vec<(Option<Name>, Name)>,
        span: Span,
    ) -> Lowered {
        let with_context = self.says(span, ("with", "context"));
        Ok(Statement::Import { file: self.expr(file)?, names, with_context })
    }
}

fn name(parsed: &ast::Expr<'_>) -> Name {
    if let ast::Expr::Var(variable) = parsed { variable.id.into() } else { "_".into() }
}
