import { useQuery } from "@tanstack/react-query";
import { FlaskConical, Plus } from "lucide-react";
import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { ButtonLink } from "@/components/ButtonLink";
import { count, when } from "@/components/format";
import { Page } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";
import { studiesQuery } from "./api/list-studies";
import { StateTag, Strip } from "./marks";

export function StudiesPage() {
  const studies = useQuery(studiesQuery);
  return (
    <Page
      title="Studies"
      about="Ask people which prototypes are inconsistent, and whether splitting them helps."
      narrow
      actions={
        studies.isSuccess && (
          <ButtonLink to="new" look="primary" icon={Plus} keys="n">
            New study
          </ButtonLink>
        )
      }
    >
      <Loaded query={studies}>
        {(items) =>
          items.length ? (
            <ul className="stack plain-list">
              {items.map((study) => (
                <StudyCard key={study.id} study={study} />
              ))}
            </ul>
          ) : (
            <Empty icon={FlaskConical} title="No studies yet">
              Create one, paste its link into Prolific, and download the results table when people
              have finished.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function StudyCard({ study }: { study: Schemas["Study"] }) {
  const { people, simulated, prototypes, cap } = study;
  const facts = [
    `${people.completed}${cap ? ` of ${cap}` : ""} completed`,
    `${people.joined} joined`,
    simulated.joined && `${simulated.joined} simulated`,
    count(prototypes.length, "prototype"),
    when(study.created),
  ];
  return (
    <li>
      <Link to={study.id} className="card study-card">
        <div className="stack">
          <div className="row">
            <h2>{study.name}</h2>
            <StateTag state={study.state} />
          </div>
          <p className="muted">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        <Strip patches={prototypes.flatMap(({ patches }) => patches.slice(0, 1)).slice(0, 10)} />
      </Link>
    </li>
  );
}
