# The rules that every bot has. Patterns are regular expressions, matched ignoring case.
fraud:
  team: security
  priority: urgent
  patterns:
    - '\b(?:card|wallet|account|identity|password|card details)s?\b(?: \w+){0,4}(?<!\bnot)(?<!snt) (?:stolen|hacked|compromised|cloned|skimmed|hijacked)\b'
    - '\b(?:stole|stolen|hacked|hacked into|cloned|hijacked|broke into)(?: \w+){0,2} (?:card|wallet|account|identity)\b'
    - '(?<!gift )\bI(?: have|[''’]ve)?(?: just)? lost my (?:credit |debit |bank )?(?:card|wallet)\b'
    - '(?<!anti.)\b(?:fraud(?:ulent|ster)?|phish(?:ing|ed)|scammed|identity theft)\b(?!.(?:protection|prevention|proof))'
    - '\bunauthori[sz]ed (?:\w+ )?(?:charge|payment|transaction|purchase|order|login|access|use|withdrawal)'
    - '(?:카드|지갑|계정|명의|아이디)[^.!?\n]{0,12}(?:도난|도둑|훔쳐|훔친|털렸|털린)'
    - '(?:도난|분실)\s?(?:당한|된|한|신고한)?\s?카드'
    - '(?<!보증 )(?<!보증)(?<!멤버십 )(?<!멤버십)(?<!기프트 )(?<!기프트)카드[를가는]?\s?(?:분실|잃어\s?버)'
    - '(?<![가-힣])(?:도용|해킹|피싱)(?!\s?(?:방지|예방|차단))|(?:명의|카드|계정|정보)도용|계정해킹|보이스피싱|스미싱'
    - '부정\s?(?:결제|사용|거래)|무단\s?(?:결제|사용)'
    - '(?<![가-힣])사기(?:를\s?|\s?)(?:당|꾼|피해|결제)'
legal:
  team: legal
  priority: high
  patterns:
    - '(?:\b(?:will|gonna|may|might|could|(?:going|about|have|want|plan) to)|[''’]ll) sue\b|\bsu(?:e|ing) (?:you|your|the company|this company)\b'
    - '\b(?:lawsuit|legal (?:action|proceedings|steps)|small claims|class action|trading standards|ombudsman)\b'
    - '\b(?:from|call|contact|consult|involv|hir|get|tell|told|sp[eo]a?k|talk|forward|pass|instruct)\w*(?: \w+){0,3} (?:lawyer|attorney|solicitor)s?\b'
    - '\b(?:my|our) (?:lawyer|attorney|solicitor)s? (?:will|is going|says|said|advis|has been)'
    - '\b(?:take \w+ to|see you in|go(?:ing)? to) court\b'
    - '변호사[를와가랑]?\s?(?:선임|상담|상의|통해|통한|연락|불러|부를|알아)|변호사(?:에게|한테)\s?(?:연락|맡|넘|문의|물어|자문)'
    - '소송|법적\s?(?:조치|대응|절차|책임|으로)|내용\s?증명|소비자\s?(?:보호)?원|소보원|공정위|공정거래위'
    - '(?:고소|고발)\s?(?:할|하겠|하려|한다|합니다|해\s?버|장|진행|들어)|경찰(?:서)?에\s?신고'
