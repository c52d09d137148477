import { setToken } from "@/api/token";
import { Button } from "@/components/Button";
import { Notice } from "@/components/states";

export function Login({ refusal }: { refusal?: string }) {
  const logIn = (form: FormData) => setToken((form.get("token") as string).trim());
  return (
    <main className="login">
      <title>Log in · YoursProtoP</title>
      <form className="card stack" action={logIn}>
        <img src="/icon.svg" alt="" width={44} height={44} />
        <h1>Log in to YoursProtoP</h1>
        <p className="muted">
          Open the link that the server printed when it started, or paste a token from the
          workspace’s owner.
        </p>
        {refusal && <Notice>{refusal}</Notice>}
        <label className="field">
          Token
          <input name="token" type="password" pattern="[ -~]+" required autoFocus />
        </label>
        <Button look="primary" type="submit">
          Log in
        </Button>
      </form>
    </main>
  );
}
