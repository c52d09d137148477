import { useStore } from "@/api/store";
import { Dialog } from "../Dialog";
import { keyName } from "./Key";
import { shortcuts } from "./registry";

/** Every key that works now. It reads the bindings themselves, so it cannot go stale. */
export function KeyList({ onClose }: { onClose: () => void }) {
  const bound = useStore(shortcuts).filter((shortcut) => !shortcut.layer);
  const working = [...new Map(bound.map((shortcut) => [shortcut.keys, shortcut])).values()];
  const groups = [...new Set(working.map((shortcut) => shortcut.group))].reverse();
  return (
    <Dialog title="Keys" wide onClose={onClose}>
      <div className="key-list">
        {groups.map((group) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {working
                .filter((shortcut) => shortcut.group === group)
                .map(({ keys, label }) => (
                  <div key={keys}>
                    <dt>{label}</dt>
                    <dd>
                      <kbd>{keyName(keys)}</kbd>
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
