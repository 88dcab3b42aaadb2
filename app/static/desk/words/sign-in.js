export default {
  en: {
    signInTitle: "Sign in to the support desk",
    name: "Name",
    password: "Password",
    signIn: "Sign in",
    noAccount: "No account yet? Whoever runs the server makes one with this command:",
    refusals: {
      401: "The name or the password is wrong.",
      429: "Too many attempts. Try again later.",
    },
  },
  ko: {
    signInTitle: "상담 데스크 로그인",
    name: "이름",
    password: "비밀번호",
    signIn: "로그인",
    noAccount: "계정이 없나요? 서버 운영자가 다음 명령으로 만들 수 있어요.",
    refusals: {
      401: "이름 또는 비밀번호가 맞지 않아요.",
      429: "시도 횟수가 너무 많아요. 잠시 후 다시 시도해 주세요.",
    },
  },
};
