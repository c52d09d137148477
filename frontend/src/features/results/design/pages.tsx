import { useQuery } from "@tanstack/react-query";
import { Boxes } from "lucide-react";
import { Link, useNavigate } from "react-router";
import type { Schemas } from "@/api/client";
import { modelsQuery } from "@/api/list-models";
import { Page } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";
import { toast } from "@/components/Toasts";
import { createStudy } from "../api/create-study";
import { defaultsQuery } from "../api/get-defaults";
import { redesignStudy } from "../api/redesign-study";
import { updateStudy } from "../api/update-study";
import { Remark } from "../marks";
import { useStudy, useStudyChange } from "../useStudy";
import { StudyForm } from "./StudyForm";

export function NewStudyPage() {
  const navigate = useNavigate();
  const [models, defaults] = [useQuery(modelsQuery), useQuery(defaultsQuery)];
  const creating = useStudyChange(createStudy, ({ id }) => navigate(`/studies/${id}`));
  const form = ({ id, root_version: version }: Schemas["Model"]) => (
    <Loaded query={defaults}>
      {(protocol) => (
        <StudyForm
          model={id}
          initial={{ ...protocol, name: "", completion_code: "", version }}
          action="Create the study"
          request={creating}
        />
      )}
    </Loaded>
  );
  return (
    <Page title="New study" about="A name and a completion code are all that it needs." narrow>
      <Loaded query={models}>
        {([newest]) =>
          newest ? (
            form(newest)
          ) : (
            <Empty icon={Boxes} title="A study needs a model">
              <Link to="/models">Add a model</Link>
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

export function EditStudyPage() {
  const navigate = useNavigate();
  const { id, name, version, cap, model, protocol, frozen } = useStudy();
  const saving = useStudyChange(
    (draft: Schemas["NewStudy"]) =>
      frozen ? updateStudy(id, { name: draft.name, cap: draft.cap }) : redesignStudy(id, draft),
    () => {
      toast("The settings are saved.");
      return navigate(`/studies/${id}`);
    },
  );
  return (
    <>
      <Remark>
        {frozen
          ? "Someone has joined, so the protocol is frozen. Only the name and the cap can change."
          : "Everything can change until the first person joins. Saving deletes previews and the dry run."}
      </Remark>
      <StudyForm
        model={model}
        initial={{ ...protocol, name, version, cap }}
        frozen={frozen}
        action="Save the settings"
        request={saving}
      />
    </>
  );
}
