//! The only way from `capture` to a real host.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use understudy_modules::{Request, Target, Transport, Verdict};
use understudy_value::{Map, Value, map};

pub(super) struct Reader<'a> {
    transport: &'a dyn Transport,
    target: Target,
}

impl<'a> Reader<'a> {
    /// It keeps to plain `sh`, so that nothing is uploaded.
    pub(super) fn new(transport: &'a dyn Transport, mut target: Target) -> Self {
        target.settings.set("understudy_agent", false);
        Self { transport, target }
    }

    pub(super) fn escalates(&self) -> bool {
        self.target.become_user.is_some()
    }

    pub(super) fn as_login_user(&self) -> Self {
        Self {
            transport: self.transport,
            target: Target { become_user: None, ..self.target.clone() },
        }
    }

    /// A result for each set of arguments, failed ones too. In check mode a module never gets the
    /// handle that writes. The error is a lost host.
    pub(super) fn look(
        &self,
        module: &str,
        arguments: impl IntoIterator<Item = Map>,
    ) -> Result<Vec<Map>, String> {
        let request =
            |args| Request { module: module.to_owned(), args, check: true, ..Request::default() };
        let requests: Vec<_> = arguments.into_iter().map(request).collect();
        let replies = if requests.is_empty() {
            Vec::new()
        } else {
            self.transport.run(&self.target, &requests)
        };
        let result = |reply: understudy_modules::Reply| match reply.verdict {
            Verdict::Unreachable => Err(message(&reply.result)),
            _ => Ok(reply.result),
        };
        replies.into_iter().map(result).collect()
    }

    /// One result, which must not be a failure.
    pub(super) fn require(&self, module: &str, arguments: Map) -> Result<Map, String> {
        let result = self.look(module, [arguments])?.pop().unwrap_or_default();
        if result.is("failed") {
            Err(format!("{module}: {}", message(&result)))
        } else {
            Ok(result)
        }
    }

    pub(super) fn content(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let result = self.look("slurp", [map! { "src" => path }])?.pop().unwrap_or_default();
        Ok(result.text("content").and_then(|coded| BASE64_STANDARD.decode(coded).ok()))
    }
}

fn message(result: &Map) -> String {
    result.get("msg").map(Value::to_string).unwrap_or_default()
}
