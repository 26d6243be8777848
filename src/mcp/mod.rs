//! Serves search to editors and coding agents, by the Model Context Protocol.

mod arguments;
mod batch;
mod call;
mod changes;
mod descriptions;
mod glob;
mod grep;
mod listing;
mod navigation;
mod reading;
mod source;
mod tools;
mod transport;

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::Semaphore;

use crate::engine::{Engine, IndexEvent};
use crate::text::{Cancel, visible};
use arguments::Budget;
use call::Call;
use descriptions::descriptions;
use tools::Tools;

/// Each call already spreads over the cores. Several at once keep a slow one from blocking the rest.
const MAX_RUNNING_CALLS: usize = 4;
const MAX_UNANSWERED_CALLS: usize = 4096;

struct Server {
    tools: Arc<Tools>,
    running: Arc<Semaphore>,
    unanswered: Semaphore,
}

/// Answers on standard input and output until the client closes them.
pub fn serve(engine: Engine, warn: fn(String)) -> anyhow::Result<()> {
    let engine = Arc::new(engine.confined());
    let watch = engine.watch(move |event| {
        if let IndexEvent::Warning(warning) = event {
            warn(warning);
        }
    });
    let server = Server {
        tools: Arc::new(Tools::new(engine, watch)),
        running: Arc::new(Semaphore::new(MAX_RUNNING_CALLS)),
        unanswered: Semaphore::new(MAX_UNANSWERED_CALLS),
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(async {
        match server.serve(transport::Stdio::open()).await {
            Ok(running) => drop(running.waiting().await?),
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    });
    // A call that is still running has nobody left to answer.
    runtime.shutdown_background();
    outcome
}

impl Server {
    async fn answer(&self, call: Call, cancel: Cancel) -> anyhow::Result<String> {
        let _counted = self.unanswered.try_acquire().map_err(|_| {
            anyhow::anyhow!("{MAX_UNANSWERED_CALLS} calls are unanswered; wait for some of them")
        })?;
        let permit = self.running.clone().acquire_owned().await?;
        let tools = self.tools.clone();
        let work = tokio::task::spawn_blocking(move || {
            // A cancelled call counts until it has stopped.
            let _permit = permit;
            let budget = call.budget();
            Ok(shortened(&tools.answer(call, &cancel)?, budget))
        });
        work.await?
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("forage", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.tools.instructions())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(descriptions()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default().into();
        let budget = Budget::among(&arguments).chars();
        let call = Call::read(&request.name, arguments).ok_or_else(|| {
            let message = shortened(&format!("no tool `{}`", request.name), budget);
            ErrorData::invalid_params(message, None)
        })?;
        let cancel = Cancel::default();
        let work = async { self.answer(call?, cancel.clone()).await };
        let Some(ending) = context.ct.run_until_cancelled(work).await else {
            cancel.cancel();
            return Err(ErrorData::internal_error("cancelled", None));
        };
        // A model sees a tool's failure, and can mend its call; it may never see a protocol's.
        let result = match ending {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => {
                let lines = format!("{error:#}");
                let lines: Vec<_> = lines.lines().map(|line| visible(line.as_bytes())).collect();
                let text = shortened(&lines.join("\n"), budget);
                CallToolResult::error(vec![ContentBlock::text(text)])
            }
        };
        Ok(result.into())
    }
}

/// Cuts out the middle, since an error quotes its input first and gives the cause last.
fn shortened(text: &str, chars: usize) -> String {
    let Some(excess) = text.chars().count().checked_sub(chars + 1) else {
        return text.into();
    };
    let head = text.chars().take(chars / 2);
    let tail = text.chars().skip(chars / 2 + excess + 2);
    head.chain(['…']).chain(tail).collect()
}
