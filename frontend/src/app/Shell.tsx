import "./shell.css";
import { useQuery } from "@tanstack/react-query";
import { Outlet, ScrollRestoration } from "react-router";
import { meQuery } from "@/api/get-me";
import { hasStatus } from "@/api/problem";
import { useStore } from "@/api/store";
import { token } from "@/api/token";
import { Login } from "./Login";
import { Rail } from "./Rail";

export function Shell() {
  const current = useStore(token);
  return current ? <SignedIn key={current} /> : <Login />;
}

function SignedIn() {
  // The page does not wait for this answer: its own requests start alongside.
  const me = useQuery(meQuery);
  if (hasStatus(me.error, 401)) return <Login refusal={me.error?.message} />;
  return (
    <div className="shell">
      <a className="skip-link" href="#page">
        Skip to the page
      </a>
      <Rail me={me.data} />
      <main id="page" tabIndex={-1}>
        <Outlet />
      </main>
      <ScrollRestoration />
    </div>
  );
}
