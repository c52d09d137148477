import { CopyButton } from "@/components/CopyButton";

const LOCAL = /^(localhost|127\.|\[::1\])/;

/** A page of this server, as an address to give to someone else. */
export function ShareLink({ path, label }: { path: string; label: string }) {
  const address = location.origin + path;
  return (
    <>
      <div className="row">
        <input
          className="spacer"
          aria-label={label}
          readOnly
          value={address}
          onFocus={({ target }) => target.select()}
        />
        <CopyButton text={address}>Copy the link</CopyButton>
      </div>
      {LOCAL.test(location.hostname) && (
        <p className="muted small">
          This address works only on this computer. For other people, put your public HTTPS host in
          place of {location.host}.
        </p>
      )}
    </>
  );
}
