import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { count, percent } from "@/components/format";
import { Page } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";
import { classesQuery } from "../api/list-classes";
import { to, useParam } from "../shared/addresses";
import { ButtonLink } from "@/components/ButtonLink";
import { GalleryList } from "./GalleryList";

type Summary = Schemas["ClassSummary"];

export function ClassPage({ name }: { name: string }) {
  const version = useParam("version");
  return (
    <Loaded query={useQuery(classesQuery(version))}>
      {(classes) => {
        const summary = classes.find((one) => one.name === name);
        if (!summary) return <Empty level={1} title={`This model has no class “${name}”`} />;
        const mistakes = summary.confusions.length > 0 && (
          <ButtonLink keys="w" to={to.mistakes(version, name)}>
            See the photos it gets wrong
          </ButtonLink>
        );
        return (
          <Page title={name} about={describe(summary)} actions={mistakes}>
            <section className="stack">
              <h2>Commonest confusions</h2>
              <Confusions version={version} summary={summary} classes={classes} />
            </section>
            <section>
              <h2>Prototypes that vote for it</h2>
              <GalleryList
                selection={{ order: "class", class: name }}
                empty={<Empty title="No prototype votes for this class" />}
              />
            </section>
          </Page>
        );
      }}
    </Loaded>
  );
}

function describe({ accuracy, test_photos, training_photos }: Summary) {
  const trained = count(training_photos, "training photo");
  if (accuracy === null) return `${trained}, and no test photos`;
  return `${trained} · ${percent(accuracy, 0)} right on ${count(test_photos, "test photo")}`;
}

function Confusions({
  version,
  summary,
  classes,
}: {
  version: string;
  summary: Summary;
  classes: Summary[];
}) {
  if (!summary.confusions.length) {
    return <p className="muted">No test photo of this class is taken for another.</p>;
  }
  return (
    <ul className="row plain-list">
      {summary.confusions.map(({ label, photos }) => (
        <li key={label}>
          <Link
            className="confusion"
            to={label ? to.class(version, label) : to.mistakes(version, summary.name)}
            data-cell
          >
            {label && <img src={classes.find(({ name }) => name === label)?.url} alt="" />}
            <span>
              <strong>{label ?? "The model abstains"}</strong>
              <span className="muted small">{count(photos, "photo")}</span>
            </span>
          </Link>
        </li>
      ))}
    </ul>
  );
}
