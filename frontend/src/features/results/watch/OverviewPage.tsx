import { flagging } from "../design/PrototypePicker";
import { Remark, Strip } from "../marks";
import { useStudy } from "../useStudy";
import { DryRun } from "./DryRun";
import { Headcount } from "./Headcount";
import { ShareLink } from "./ShareLink";

export function OverviewPage() {
  const study = useStudy();
  const { id_parameter, session_parameter, completion_code } = study.protocol;
  return (
    <>
      {study.notices.map((notice) => (
        <Remark key={notice}>{notice}</Remark>
      ))}
      <section className="card stack">
        <h2>The link for participants</h2>
        <p className="muted">
          Paste it into Prolific or another platform, and have that add <code>{id_parameter}</code>{" "}
          and <code>{session_parameter}</code> as URL parameters. Those who finish get the code{" "}
          <code>{completion_code}</code>.
        </p>
        <ShareLink path={study.url} label="Link for participants" />
      </section>
      <section className="card stack" aria-label="People">
        <h2>People</h2>
        <Headcount counts={study.people} cap={study.cap} />
      </section>
      <DryRun study={study} />
      <section className="card stack">
        <h2>The galleries that everyone judges</h2>
        {study.prototypes.map((one) => (
          <div key={one.id} className="study-prototype">
            <span>
              Prototype {one.id}
              <small>{flagging(one)}</small>
            </span>
            <Strip patches={one.patches} />
          </div>
        ))}
      </section>
    </>
  );
}
