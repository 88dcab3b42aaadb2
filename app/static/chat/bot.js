// The public part of the bot's definition, which the server writes into the page.

export const bot = JSON.parse(document.body.dataset.bot);
