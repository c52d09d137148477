import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Columns2, Download, GitBranch, GitCommitVertical, Lock, Share2 } from "lucide-react";
import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { Button } from "@/components/Button";
import { when } from "@/components/format";
import { saveFile } from "@/components/save-file";
import { Notice } from "@/components/states";
import { downloadBundle } from "../api/download-bundle";
import { shareVersion } from "../api/share-version";
import { to } from "../shared/addresses";
import { ButtonLink } from "@/components/ButtonLink";

const INDENT = 26;
const DEEPEST = 8;

interface Props {
  version: Schemas["Version"];
  current: Schemas["Version"];
  depth: number;
  branches: boolean;
  parentIsKnown: boolean;
  /** Whether the keys act on this row. */
  selected: boolean;
  onSelect: () => void;
}

export function VersionRow({ version, current, depth, branches, selected, ...props }: Props) {
  const cache = useQueryClient();
  const share = useMutation({
    mutationFn: () => shareVersion(version.id, !version.shared),
    onSuccess: () => cache.invalidateQueries({ queryKey: ["history"] }),
  });
  const download = useMutation({
    mutationFn: () => downloadBundle(version.id),
    onSuccess: (bundle) => saveFile(bundle, `yoursprotop-${version.id}.safetensors`),
  });
  const key = (keys: string) => (selected ? keys : undefined);
  const isOpen = version.id === current.id;
  const Node = branches ? GitBranch : GitCommitVertical;
  const error = share.error ?? download.error;

  const [earlier, later] =
    version.created < current.created ? [version, current] : [current, version];
  const comparison = isOpen
    ? props.parentIsKnown && to.comparison(version.id, version.parent!)
    : to.comparison(later.id, earlier.id);
  return (
    <li aria-current={isOpen} data-selected={selected} onFocus={props.onSelect}>
      <div style={{ paddingLeft: Math.min(depth, DEEPEST) * INDENT }}>
        <Node size={20} role="img" aria-label={branches ? "Starts a branch" : "Version"} />
        <Link
          className="plain-link"
          to={`${to.galleries(version.id)}/history`}
          preventScrollReset
          data-cell={selected ? "current" : ""}
        >
          <strong className="truncate">{version.summary}</strong>
          <span className="muted small truncate">
            {[version.mine ? "You" : version.author, when(version.created)]
              .filter(Boolean)
              .join(" · ")}
          </span>
        </Link>
        {isOpen && <span className="tag accent">Current</span>}
        {version.shared && version.parent && <span className="tag">Shared</span>}
        <div className="gallery-actions">
          {version.mine && (
            <Button
              look="quiet"
              icon={version.shared ? Lock : Share2}
              keys={key("s")}
              onClick={() => share.mutate()}
            >
              {version.shared ? "Make private" : "Share"}
            </Button>
          )}
          {comparison && (
            <ButtonLink look="quiet" icon={Columns2} keys={key("c")} to={comparison}>
              Compare
            </ButtonLink>
          )}
          <Button
            look="quiet"
            icon={Download}
            keys={key("d")}
            busy={download.isPending}
            onClick={() => download.mutate()}
          >
            Download
          </Button>
        </div>
      </div>
      {error && <Notice>{error.message}</Notice>}
    </li>
  );
}
