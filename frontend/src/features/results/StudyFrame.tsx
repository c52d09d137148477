import { useQuery } from "@tanstack/react-query";
import { Link, NavLink, Outlet, useLocation, useNavigate, useParams } from "react-router";
import type { Schemas } from "@/api/client";
import { count } from "@/components/format";
import { Page } from "@/components/Page";
import { useShortcut } from "@/components/shortcuts/useShortcut";
import { Loaded, Notice } from "@/components/states";
import { studyQuery } from "./api/get-study";
import { StateTag } from "./marks";
import { StudyActions } from "./watch/StudyActions";

const TABS = {
  Overview: "",
  Participants: "/participants",
  Results: "/results",
  Settings: "/edit",
};

export function StudyFrame() {
  const query = useQuery(studyQuery(useParams().study!));
  return (
    <Loaded query={query}>
      {(study) => (
        <div className="study-frame">
          <Page
            title={study.name}
            about={<About study={study} />}
            actions={<StudyActions study={study} />}
          >
            <nav className="study-tabs" aria-label="Study">
              {Object.entries(TABS).map(([name, path], place) => (
                <Tab key={name} name={name} path={`/studies/${study.id}${path}`} place={place} />
              ))}
            </nav>
            {query.error && <Notice>These figures are not live. {query.error.message}</Notice>}
            <Outlet context={study} />
          </Page>
        </div>
      )}
    </Loaded>
  );
}

function About({ study }: { study: Schemas["Study"] }) {
  return (
    <div className="row">
      <StateTag state={study.state} />
      <span>
        {count(study.prototypes.length, "prototype")} of{" "}
        <Link to={`/v/${study.version}`}>this version</Link>, split by the {study.protocol.method}{" "}
        method
      </span>
    </div>
  );
}

function Tab({ name, path, place }: { name: string; path: string; place: number }) {
  const navigate = useNavigate();
  const to = path + useLocation().search;
  useShortcut(String(place + 1), name, () => navigate(to));
  return (
    <NavLink to={to} end title={`${name} (${place + 1})`}>
      {name}
    </NavLink>
  );
}
