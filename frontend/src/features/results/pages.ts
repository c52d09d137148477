import "./results.css";

export { EditStudyPage, NewStudyPage } from "./design/pages";
export { ResultsPage } from "./figures/ResultsPage";
export { StudiesPage } from "./StudiesPage";
export { StudyFrame } from "./StudyFrame";
export { OverviewPage } from "./watch/OverviewPage";
export { ParticipantsPage } from "./watch/ParticipantsPage";
