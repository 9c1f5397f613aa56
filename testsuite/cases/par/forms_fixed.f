C     In fixed form a directive starts in column 1 and ends by column 72.
      SUBROUTINE SWEEP(N, LDA, A, TOTAL)
      INTEGER N, LDA, I, J
      DOUBLE PRECISION A(LDA, *), TOTAL, FIRSTVALUE, SECONDVALUE,
     &                 THIRDVALUE, FOURTHVALUE
      DO 20 J = 1, N ! expect: par-reduction "reduction(+:total)"
         DO 10 I = 1, LDA
            FIRSTVALUE = A(I, J)
            SECONDVALUE = FIRSTVALUE + 1
            THIRDVALUE = SECONDVALUE * 2
            FOURTHVALUE = THIRDVALUE - 3
            A(I, J) = FOURTHVALUE
            TOTAL = TOTAL + FOURTHVALUE
   10    CONTINUE
   20 CONTINUE
      END
