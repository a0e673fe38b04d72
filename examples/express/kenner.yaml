tools:
  - name: list_orders
    description: List your orders. Use when the customer asks about a purchase or a delivery.
    examples: ["Where is my order?", "Wo ist meine Bestellung?"]
    url: http://127.0.0.1:3000/tools/list-orders

  - name: cancel_order
    description: Cancel an order. Use when the customer no longer wants it.
    url: http://127.0.0.1:3000/tools/cancel-order
    confirm: true
    scope: orders
    summary: Cancel order {order_id}
    parameters:
      properties:
        order_id: { type: string, title: Order, pattern: "^A-[0-9]+$" }
      required: [order_id]
