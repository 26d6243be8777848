//! Serves search to editors and coding agents, by the Model Context Protocol.

mod grep;
mod paths;
mod tools;

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::engine::{Engine, IndexEvent};
use crate::text::{Cancel, visible};
use tools::{Call, Tools};

struct Server(Arc<Tools>);

/// Answers on standard input and output until the client closes them.
pub fn serve(engine: Engine, warn: fn(String)) -> anyhow::Result<()> {
    crate::engine::return_freed_memory();
    let engine = Arc::new(engine.confined());
    let _watch = engine.watch(move |event| {
        if let IndexEvent::Warning(warning) = event {
            warn(warning);
        }
    });
    let server = Server(Arc::new(Tools::new(engine)));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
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

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("forage", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.0.instructions())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::descriptions()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown = || ErrorData::invalid_params(format!("no tool `{}`", request.name), None);
        let arguments = request.arguments.unwrap_or_default().into();
        let call = Call::read(&request.name, arguments).ok_or_else(unknown)?;
        let (tools, cancel) = (self.0.clone(), Cancel::default());
        let work = tokio::task::spawn_blocking({
            let cancel = cancel.clone();
            move || tools.answer(call?, &cancel)
        });
        let Some(ending) = context.ct.run_until_cancelled(work).await else {
            cancel.cancel();
            return Err(ErrorData::internal_error("cancelled", None));
        };
        // A model sees a tool's failure, and can mend its call; it may never see a protocol's.
        let result = match ending.unwrap_or_else(|panic| Err(panic.into())) {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => {
                let lines = format!("{error:#}");
                let lines = lines.lines().map(|line| visible(line.as_bytes()));
                CallToolResult::error(vec![ContentBlock::text(Vec::from_iter(lines).join("\n"))])
            }
        };
        Ok(result.into())
    }
}
