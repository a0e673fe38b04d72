// A shop that mints Kenner's tokens for its users, and serves the tools that kenner.yaml declares.
import { createHmac, timingSafeEqual } from "node:crypto";
import { fileURLToPath } from "node:url";
import express from "express";
import { SignJWT } from "jose";

const { KENNER_AUTH_SECRET, KENNER_SIGNING_SECRET, KENNER_URL = "http://127.0.0.1:8000", PORT = "3000" } = process.env;
if (!KENNER_AUTH_SECRET || !KENNER_SIGNING_SECRET) throw new Error("Set KENNER_AUTH_SECRET and KENNER_SIGNING_SECRET.");

const orders = [
  { id: "A-1001", owner: "ada", item: "Desk lamp", status: "shipped" },
  { id: "A-1002", owner: "ada", item: "Oak shelf", status: "packing" },
  { id: "A-1003", owner: "bob", item: "Wool rug", status: "packing" },
];
/** @param {(typeof orders)[number]} order */
const shown = ({ id, item, status }) => ({ id, item, status });

const app = express();
app.use(express.static(fileURLToPath(new URL("web/dist", import.meta.url))));

app.get("/api/kenner-token", async (_request, response) => {
  const user = { id: "ada", name: "Ada" }; // a real shop takes its signed-in user
  const token = await new SignJWT({ name: user.name, scope: "orders" })
    .setProtectedHeader({ alg: "HS256" })
    .setSubject(user.id)
    .setAudience("kenner")
    .setExpirationTime("15m")
    .sign(Buffer.from(KENNER_AUTH_SECRET));
  response.set("Cache-Control", "no-store").json({ token, url: KENNER_URL });
});

// The signature is over the bytes as they were sent, so the body is parsed only after it is checked.
app.use("/tools", express.raw({ type: "application/json" }), (request, response, next) => {
  const timestamp = request.get("X-Kenner-Timestamp");
  const hmac = createHmac("sha256", KENNER_SIGNING_SECRET).update(`${timestamp}.`);
  const wanted = Buffer.from(`sha256=${hmac.update(request.body ?? "").digest("hex")}`);
  const given = Buffer.from(request.get("X-Kenner-Signature") ?? "");
  const fresh = Math.abs(Date.now() / 1000 - Number(timestamp)) < 300;
  if (!fresh || given.length !== wanted.length || !timingSafeEqual(given, wanted)) return response.sendStatus(401);
  request.body = JSON.parse(request.body);
  return next();
});

app.post("/tools/list-orders", ({ body }, response) => {
  response.json(orders.filter((order) => order.owner === body.user.id).map(shown));
});

app.post("/tools/cancel-order", ({ body }, response) => {
  const order = orders.find(({ id, owner }) => id === body.arguments.order_id && owner === body.user.id);
  if (!order) return response.status(404).json({ error: "You have no such order." });
  if (order.status === "shipped") return response.status(409).json({ error: "This order has already been shipped." });
  order.status = "cancelled";
  return response.json(shown(order));
});

app.listen(Number(PORT), "127.0.0.1", (error) => {
  if (error) throw error;
  process.stdout.write(`The shop is at http://127.0.0.1:${PORT}\n`);
});
