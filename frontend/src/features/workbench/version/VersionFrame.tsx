import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link, Outlet, useLocation, useNavigate, useSearchParams } from "react-router";
import { modelsQuery } from "@/api/list-models";
import { hasStatus } from "@/api/problem";
import { ShortcutGroup, useShortcut } from "@/components/shortcuts/useShortcut";
import { Empty } from "@/components/states";
import { versionQuery } from "../api/get-version";
import { PatchViewer } from "../pictures/PatchViewer";
import { viewedIn } from "../pictures/usePatchViewer";
import { to, useParam } from "../shared/addresses";
import { LAST_VERSION } from "./Home";
import { UndoRedo } from "./UndoRedo";

const TABS = [
  { label: "Galleries", views: ["", "prototypes"] },
  { label: "Classes", views: ["classes"] },
  { label: "Duplicates", views: ["duplicates"] },
  { label: "Explain", views: ["explain"] },
  { label: "Mistakes", views: ["mistakes"] },
  { label: "History", views: ["history", "compare"] },
];

/** What surrounds every view of one version. */
export function VersionFrame() {
  const id = useParam("version");
  const version = useQuery(versionQuery(id));
  const model = useQuery(modelsQuery).data?.find((one) => one.id === version.data?.model);
  const viewed = viewedIn(useSearchParams()[0]);
  const missing = hasStatus(version.error, 404);
  useEffect(() => {
    if (missing) sessionStorage.removeItem(LAST_VERSION);
    else sessionStorage.setItem(LAST_VERSION, id);
  }, [id, missing]);

  if (missing) {
    return (
      <Empty level={1} title="This version is not here">
        <p>Its model was deleted, or it is private to another member.</p>
        <Link to="/models">See the models</Link>
      </Empty>
    );
  }
  return (
    <>
      <ShortcutGroup value="In a model">
        <div className="version-bar">
          <div className="version-name">
            <Link className="plain-link truncate" to={model ? to.model(model.id) : "/models"}>
              {model?.name ?? "Model"}
            </Link>
            <span className="muted small truncate" data-testid="version">
              {version.data?.summary}
            </span>
          </div>
          <nav aria-label="Views">
            {TABS.map((tab, place) => (
              <Tab key={tab.label} {...tab} keys={String(place + 1)} />
            ))}
          </nav>
          <UndoRedo />
        </div>
      </ShortcutGroup>
      <Outlet />
      {viewed && <PatchViewer {...viewed} />}
    </>
  );
}

function Tab({ label, views, keys }: { label: string; views: string[]; keys: string }) {
  const address = [to.galleries(useParam("version")), views[0]].filter(Boolean).join("/");
  const current = views.includes(useLocation().pathname.split("/")[3] ?? "");
  const navigate = useNavigate();
  useShortcut(keys, label, () => navigate(address));
  return (
    <Link to={address} title={`${label} (${keys})`} aria-current={current ? "page" : undefined}>
      {label}
    </Link>
  );
}
