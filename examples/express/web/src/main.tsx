import { KennerClient } from "kenner-react";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Chat } from "./Chat";

/** The app's own server knows who is signed in, and mints a token for them. */
async function signIn(): Promise<{ token: string; url: string }> {
  const response = await fetch("/api/kenner-token");
  if (!response.ok) throw new Error(`The server gave no token (HTTP ${response.status}).`);
  return response.json();
}

const root = createRoot(document.getElementById("root") as HTMLElement);

signIn().then(
  ({ url }) => {
    const client = new KennerClient({ url, token: async () => (await signIn()).token });
    root.render(
      <StrictMode>
        <Chat client={client} />
      </StrictMode>,
    );
  },
  (error: Error) => root.render(<p role="alert">{error.message}</p>),
);
