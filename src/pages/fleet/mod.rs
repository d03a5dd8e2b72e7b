//! The fleet page: what runs in each node pool, and what share of the pool it takes. It does not know how the figures
//! are worked out.

mod agents;
mod bars;
mod page;

pub use self::page::FleetPage;
