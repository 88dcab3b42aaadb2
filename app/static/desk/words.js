// The desk's interface text. It joins the chat's, so that `words`, `phrase` and `worded` serve both.

import en from "../chat/words/en.js";
import ko from "../chat/words/ko.js";

export { inLanguage, language, nameOf, phrase, worded, words } from "../chat/language.js";

/** Takes a page's word file: `{en, ko}`. */
export function addWords(page) {
  Object.assign(en, page.en);
  Object.assign(ko, page.ko);
}

addWords({
  en: {
    desk: "Support desk",
    inbox: "Inbox",
    dashboard: "Dashboard",
    learning: "Learning",
    signOut: "Sign out",
    cancel: "Cancel",
    roles: { agent: "Agent", admin: "Admin" },
    unreachable: "The server cannot be reached. Check your connection.",
    signedOut: "You are signed out. Reload the page to sign in again.",
  },
  ko: {
    desk: "상담 데스크",
    inbox: "상담함",
    dashboard: "대시보드",
    learning: "학습",
    signOut: "로그아웃",
    cancel: "취소",
    roles: { agent: "상담원", admin: "관리자" },
    unreachable: "서버에 연결할 수 없어요. 인터넷 연결을 확인해 주세요.",
    signedOut: "로그아웃되었어요. 페이지를 새로 고쳐 다시 로그인해 주세요.",
  },
});
