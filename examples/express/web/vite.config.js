import { defineConfig } from "vite";

// Under `npm run dev`, the token still comes from the Express server.
export default defineConfig({ server: { proxy: { "/api": "http://127.0.0.1:3000" } } });
