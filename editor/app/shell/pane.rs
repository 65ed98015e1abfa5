//! What a tab can hold.

use serde::{Deserialize, Serialize};

use crate::theme::icon;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pane {
    /// The editor of the file at this path.
    Asset(String),
    /// Keeps the editors' place while none is open.
    NoAsset,
    Tool(Tool),
}

impl Pane {
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Asset(path) => Some(path),
            _ => None,
        }
    }
}

/// The panels of which there is one each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tool {
    Assets,
    Inspector,
    Simulation,
    Experiments,
    Scores,
    Blackboard,
    Team,
    Generator,
    Problems,
    Search,
    History,
    Guide,
    Speech,
    Timeline,
    Explain,
    Breakpoints,
}

impl Tool {
    pub const ALL: [Self; 16] = [
        Self::Assets,
        Self::Inspector,
        Self::Simulation,
        Self::Timeline,
        Self::Experiments,
        Self::Scores,
        Self::Explain,
        Self::Blackboard,
        Self::Team,
        Self::Generator,
        Self::Breakpoints,
        Self::Speech,
        Self::Problems,
        Self::Search,
        Self::History,
        Self::Guide,
    ];

    pub fn title(self) -> &'static str {
        self.title_and_icon().0
    }

    pub fn icon(self) -> &'static str {
        self.title_and_icon().1
    }

    fn title_and_icon(self) -> (&'static str, &'static str) {
        match self {
            Self::Assets => ("Assets", icon::FOLDERS),
            Self::Inspector => ("Inspector", icon::SLIDERS_HORIZONTAL),
            Self::Simulation => ("Simulation", icon::GAME_CONTROLLER),
            Self::Experiments => ("Experiments", icon::FLASK),
            Self::Scores => ("Scores", icon::CHART_BAR_HORIZONTAL),
            Self::Blackboard => ("Blackboard", icon::CHALKBOARD_SIMPLE),
            Self::Team => ("Team board", icon::USERS_THREE),
            Self::Generator => ("Level generator", icon::SQUARES_FOUR),
            Self::Problems => ("Problems", icon::WARNING_CIRCLE),
            Self::Search => ("Search", icon::MAGNIFYING_GLASS),
            Self::History => ("History", icon::CLOCK_COUNTER_CLOCKWISE),
            Self::Timeline => ("Timeline", icon::FILM_STRIP),
            Self::Explain => ("Explain", icon::QUESTION),
            Self::Breakpoints => ("Breakpoints", icon::RECORD),
            Self::Speech => ("Speech", icon::CHATS),
            Self::Guide => ("Try this", icon::LIGHTBULB),
        }
    }

    /// The panel whose tabs it joins when it is opened again.
    pub(super) fn neighbour(self) -> Self {
        match self {
            Self::Assets | Self::Blackboard | Self::History | Self::Breakpoints => Self::Inspector,
            Self::Search => Self::Assets,
            Self::Inspector | Self::Guide => Self::Blackboard,
            Self::Simulation | Self::Timeline | Self::Problems => Self::Scores,
            Self::Experiments | Self::Generator => Self::Simulation,
            Self::Explain | Self::Team => Self::Blackboard,
            Self::Scores | Self::Speech => Self::Problems,
        }
    }
}
