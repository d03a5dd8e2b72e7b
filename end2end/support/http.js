import { request } from "node:http";

export const SOCKET = { connection: "upgrade", upgrade: "websocket", "sec-websocket-version": "13", "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==" };

/** Node's own client, since browsers and fetch do not let a caller choose Host and Origin. */
export function send(address, headers = {}, method = "GET") {
  return new Promise((resolve, reject) => {
    const answered = (response) => {
      resolve(response);
      response.socket.destroy();
    };
    request(address, { method, headers, agent: false }, answered).on("upgrade", answered).on("error", reject).end();
  });
}

export const status = async (...args) => (await send(...args)).statusCode;
