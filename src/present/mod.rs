//! What the engine returns, as text for people. The command, the MCP server and the clipboard share it.

mod changes;
mod explanation;
mod map;
mod notes;
mod outline;
mod page;
mod passage;
mod path;
mod sites;

pub use changes::{change_row, impact_lines, revision_row};
pub use explanation::explanation;
pub use map::{map, map_sections, part_name};
pub use notes::notes;
pub use outline::outline_row;
pub use page::{fitting, lines, page};
pub use passage::write_passage;
pub use path::{path, path_with_lines};
pub use sites::{shown_role, site_row};
