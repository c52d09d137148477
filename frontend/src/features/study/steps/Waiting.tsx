import { LoaderCircle } from "lucide-react";
import { Heading } from "./text";

export const Waiting = () => (
  <div className="study-message">
    <LoaderCircle size={32} className="spin" aria-hidden />
    <Heading hint="Your answers are saved. The study will go on by itself in a moment.">
      Making the new groups
    </Heading>
  </div>
);
